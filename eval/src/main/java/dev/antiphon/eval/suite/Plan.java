package dev.antiphon.eval.suite;

import dev.antiphon.audio.G711;
import dev.antiphon.eval.UsageException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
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

    /** Refuses what is out of range, and what the suite would otherwise ignore. */
    void check() {
        boolean live = suite == Suite.DUPLEX;
        boolean thinks = suite != Suite.TTS && suite != Suite.ASR;
        requirePositive("concurrency", concurrency);
        requirePositive("limit", limit);
        requirePositive("max-tokens", maxTokens);
        requirePositive("turns", turns);
        requireUse("turns", turns != null, live);
        requireUse("line", line != Line.CLEAN, live || suite == Suite.ASR);
        requireUse("voice", voice != null, suite.speaks());
        requireUse("human-speech", humanSpeech != null, suite.speaks());
        requireUse("max-tokens", maxTokens != null, thinks);
        requireUse("log-requests", logRequests, thinks);
    }

    /** Those that were given, without the paths. */
    Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        BiConsumer<String, @Nullable Object> put = (name, value) -> {
            if (value != null) {
                settings.put(name, value.toString());
            }
        };
        put.accept("concurrency", concurrency);
        put.accept("seed", seed);
        put.accept("limit", limit);
        put.accept("voice", voice);
        put.accept("max_tokens", maxTokens);
        put.accept("turns", turns);
        put.accept("line", line == Line.CLEAN ? null : line.name().toLowerCase(Locale.ROOT));
        put.accept("log_requests", logRequests ? true : null);
        return settings;
    }

    private static void requirePositive(String name, @Nullable Integer value) {
        if (value != null && value < 1) {
            throw new UsageException(name + " must be at least 1, not " + value);
        }
    }

    private void requireUse(String name, boolean given, boolean used) {
        if (given && !used) {
            throw new UsageException("the suite " + suite.label() + " has no use for " + name);
        }
    }

    /** What the user's speech passes through, for {@code asr} and {@code duplex}. */
    public enum Line {
        CLEAN,
        /** 8 kHz G.711. */
        ULAW,
        ALAW;

        @Nullable
        G711 law() {
            return this == CLEAN ? null : this == ULAW ? G711.MU_LAW : G711.A_LAW;
        }
    }
}
