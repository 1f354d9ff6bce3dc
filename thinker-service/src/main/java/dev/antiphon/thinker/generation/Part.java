package dev.antiphon.thinker.generation;

import dev.antiphon.thinker.vision.Frame;

/** A piece of a message, as a model is shown it. */
public sealed interface Part {
    record Text(String text) implements Part {}

    record Image(Frame frame) implements Part {}
}
