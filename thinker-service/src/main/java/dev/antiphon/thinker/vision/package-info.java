/**
 * Turns pictures into rows of a prompt, as SmolVLM does. {@link dev.antiphon.thinker.vision.Vision} is the way in: the
 * {@code Processor} cuts a picture into tiles, and the {@code Tower} makes each tile a few rows of embeddings.
 */
@NullMarked
package dev.antiphon.thinker.vision;

import org.jspecify.annotations.NullMarked;
