/** A language model behind an OpenAI-compatible server. {@link dev.antiphon.thinker.remote.RemoteModel} is the way in. */
@NullMarked
package dev.antiphon.thinker.remote;

import org.jspecify.annotations.NullMarked;
