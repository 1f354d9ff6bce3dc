package dev.antiphon.stage.flow;

/** Where the words of a speech come from, which decides what a second of it costs. */
public enum Source {
    GIVEN_TEXT,
    /** Written while it is spoken, perhaps by a thinker on the same cores. */
    REPLY
}
