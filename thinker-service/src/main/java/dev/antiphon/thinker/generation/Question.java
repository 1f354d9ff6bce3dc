package dev.antiphon.thinker.generation;

import java.util.List;

/**
 * Something to decide about a conversation.
 *
 * @param options a choice's, or a score's levels from the lowest up; a predicate has none
 */
public record Question(Kind kind, String instructions, List<Option> options) {
    public enum Kind {
        CHOICE,
        PREDICATE,
        SCORE
    }

    /** The description may be empty. */
    public record Option(String label, String description) {}
}
