package dev.antiphon.text;

import java.util.OptionalDouble;

/** The edits between reference and transcript, for one utterance or pooled over many. */
public record WordErrors(int substitutions, int deletions, int insertions, int referenceWords) {
    public static final WordErrors NONE = new WordErrors(0, 0, 0, 0);

    public int edits() {
        return substitutions + deletions + insertions;
    }

    /** The word error rate, which can exceed 1. Empty without reference words, since that is not a rate of 0. */
    public OptionalDouble rate() {
        return referenceWords == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) edits() / referenceWords);
    }

    public WordErrors plus(WordErrors other) {
        return new WordErrors(
                substitutions + other.substitutions,
                deletions + other.deletions,
                insertions + other.insertions,
                referenceWords + other.referenceWords);
    }
}
