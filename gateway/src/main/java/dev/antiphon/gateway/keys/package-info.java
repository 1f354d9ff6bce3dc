/** The API keys, and what each may use. */
@NullMarked
package dev.antiphon.gateway.keys;

import org.jspecify.annotations.NullMarked;
