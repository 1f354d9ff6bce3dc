/** OpenAI's HTTP routes, and those for operators. */
@NullMarked
package dev.antiphon.gateway.api;

import org.jspecify.annotations.NullMarked;
