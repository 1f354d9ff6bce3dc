package dev.antiphon.eval.suite;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What to run. Null takes the default.
 *
 * @param limit the most items to take from the start of the data
 * @param language of the text and speech, as an ISO 639-1 code; by default Chinese if the data is, and else English
 * @param turns for {@code duplex}: how many, going round the data as often as that takes
 * @param humanSpeech clips with transcripts, on which the scorer's own error rate is measured
 */
public record Plan(
        Suite suite,
        Path data,
        int concurrency,
        long seed,
        @Nullable Integer limit,
        @Nullable String language,
        @Nullable String voice,
        @Nullable Integer maxTokens,
        @Nullable Integer turns,
        @Nullable Path humanSpeech,
        Line line,
        boolean logRequests) {

    /** What the user's speech passes through, for {@code asr} and {@code duplex}. */
    public enum Line {
        CLEAN,
        /** 8 kHz G.711. */
        ULAW,
        ALAW
    }
}
