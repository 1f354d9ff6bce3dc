package dev.antiphon.gateway.turn;

import java.util.List;

/**
 * What the recogniser heard in the next part of a file. Times count from the file's start. Every text keeps the space
 * before it, so that texts join without a separator.
 *
 * @param promptTokens how many tokens of the prompt the model read for this part
 */
public record Passage(List<Segment> segments, int promptTokens) implements TurnEvent {
    /**
     * About a sentence.
     *
     * @param tokens the model's, its timestamps included
     * @param words empty unless they were asked for
     */
    public record Segment(
            int startMs, int endMs, List<Piece> pieces, List<Integer> tokens, List<Word> words, Window window) {
        public String text() {
            return String.join("", pieces.stream().map(Piece::text).toList());
        }
    }

    /** One token, or the few that make up one character. */
    public record Piece(String text, double logProbability) {}

    /** With its punctuation. */
    public record Word(String text, int startMs, int endMs) {}

    /** How the model fared with the window that a segment lies in. */
    public record Window(
            int startMs,
            double temperature,
            double averageLogProbability,
            double compressionRatio,
            double noSpeechProbability) {}
}
