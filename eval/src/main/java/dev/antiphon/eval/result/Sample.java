package dev.antiphon.eval.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request or turn of a run. What its suite does not have is null.
 *
 * @param question what was asked, where the words that are scored are a reply
 * @param error why it failed. Its words then count as deletions, and its answer as wrong
 */
public record Sample(
        String id,
        @Nullable String turnId,
        @Nullable String question,
        @Nullable String error,
        @Nullable Words words,
        @Nullable Answer answer,
        @Nullable Timing timing,
        @Nullable Request request) {

    /** Speech set against its text. The counts are of normalised words, and {@code wer} is null without any. */
    public record Words(
            String reference,
            String transcript,
            @Nullable Double wer,
            int substitutions,
            int deletions,
            int insertions,
            int referenceWords,
            boolean tailCut,
            boolean lastWordWrong,
            boolean addedSpeech,
            List<Step> alignment) {}

    /** Equal words are a match. A deletion has an empty {@code heard}, and an insertion an empty {@code reference}. */
    public record Step(String reference, String heard) {}

    /**
     * A reply set against the right answer.
     *
     * @param parsed what the reply was taken to say; null if that could not be told
     * @param strictlyCorrect for a problem: whether the number after {@code ####} is right
     */
    public record Answer(
            String category,
            String reply,
            String expected,
            @Nullable String parsed,
            boolean correct,
            @Nullable Boolean strictlyCorrect) {}

    /** Milliseconds by the client's clock, from the end of the request or of the user's speech. */
    public record Timing(
            @Nullable Double ttftMs,
            @Nullable Double firstAudioMs,
            double e2elMs,
            @Nullable Double audioMs,
            @Nullable Playback playback,
            @Nullable Integer outputTokens) {}

    /** How speech that was played as it came would have sounded. */
    public record Playback(double underrunMs, int stalls, int silences) {}

    /** Kept with {@code --log-requests}. */
    public record Request(String finishReason, int promptTokens, int outputTokens) {}
}
