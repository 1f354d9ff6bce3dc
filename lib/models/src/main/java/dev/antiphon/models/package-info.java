/** Finds and fetches models, and reads their weights and tokenizers. Start at {@link dev.antiphon.models.ModelStore}. */
@NullMarked
package dev.antiphon.models;

import org.jspecify.annotations.NullMarked;
