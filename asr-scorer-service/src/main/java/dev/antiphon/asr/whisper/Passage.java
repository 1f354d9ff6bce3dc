package dev.antiphon.asr.whisper;

import java.util.List;
import java.util.stream.Collectors;

/**
 * What was heard at the start of a window. Times count from that start. Every text keeps the space before it.
 *
 * @param samples how much of the window this accounts for; the rest must be heard again
 * @param language that was spoken; empty if there are no segments
 */
public record Passage(int samples, String language, List<Segment> segments, Figures figures) {
    /**
     * About a sentence.
     *
     * @param tokens the model's, its timestamps included
     * @param words empty unless they were asked for
     */
    public record Segment(int startMs, int endMs, List<Piece> pieces, List<Integer> tokens, List<Word> words) {
        public String text() {
            return pieces.stream().map(Piece::text).collect(Collectors.joining());
        }
    }

    /** One token, or the few that make up one character. */
    public record Piece(String text, int tokenCount, double logProbability) {}

    /** With its punctuation. */
    public record Word(String text, int startMs, int endMs) {}

    /** Of the try that was kept. */
    public record Figures(
            double temperature,
            double averageLogProbability,
            double compressionRatio,
            double noSpeechProbability,
            int promptTokens) {}

    public static Passage silence(int samples) {
        return new Passage(samples, "", List.of(), new Figures(0, 0, 0, 1, 0));
    }

    public String text() {
        return segments.stream().map(Segment::text).collect(Collectors.joining());
    }
}
