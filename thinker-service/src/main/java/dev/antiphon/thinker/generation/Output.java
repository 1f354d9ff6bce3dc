package dev.antiphon.thinker.generation;

/** A piece of a reply. */
public sealed interface Output {
    /** Whole code points. */
    record Text(String text) implements Output {}

    /** A call of a tool, with its arguments as a JSON object. The id is empty until the gateway gives it one. */
    record Call(String id, String name, String arguments) implements Output {}
}
