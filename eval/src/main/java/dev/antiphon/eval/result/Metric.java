package dev.antiphon.eval.result;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The totals of a run. Rates are fractions, not percentages. */
public enum Metric {
    WER(Kind.WER, "Word error rate"),
    WER_OF_REST(Kind.WER, "Word error rate without the samples above 50%"),
    ABOVE_HALF(Kind.COUNT, "Samples above 50%"),
    TAIL_CUTS(Kind.COUNT, "Cut tails"),
    LAST_WORD_WRONG(Kind.COUNT, "Last word wrong"),
    ADDED_SPEECH(Kind.COUNT, "Added speech"),
    SILENCES(Kind.COUNT, "Gaps: silences inside the speech"),
    STALLS(Kind.COUNT, "Gaps: stalls of playback"),
    FAILURES(Kind.COUNT, "Failed samples"),
    UNPARSED(Kind.COUNT, "Answers that could not be parsed"),
    ACCURACY(Kind.ACCURACY, "Accuracy"),
    STRICT_ACCURACY(Kind.ACCURACY, "Strict accuracy"),
    FLEXIBLE_ACCURACY(Kind.ACCURACY, "Flexible accuracy"),
    TTFT_P50_MS(Kind.TIME, "First token, p50"),
    TTFT_P95_MS(Kind.TIME, "First token, p95"),
    FIRST_AUDIO_P50_MS(Kind.TIME, "First audio, p50"),
    FIRST_AUDIO_P95_MS(Kind.TIME, "First audio, p95"),
    E2EL_P50_MS(Kind.TIME, "End to end, p50"),
    E2EL_P95_MS(Kind.TIME, "End to end, p95"),
    UNDERRUN_MS(Kind.TIME, "Worst underrun"),
    RTF(Kind.TIME, "Real-time factor"),
    THROUGHPUT(Kind.RATE, "Successes a second"),
    TOKENS_PER_REQUEST_SECOND(Kind.RATE, "Tokens a second of request time"),
    TOKENS_PER_WALL_SECOND(Kind.RATE, "Tokens a second of wall time"),
    HUMAN_WER(Kind.REFERENCE, "The scorer's word error rate on human speech"),
    WHOLE_WER(Kind.REFERENCE, "Word error rate of the same texts, synthesised whole"),
    WHOLE_TAIL_CUTS(Kind.REFERENCE, "Cut tails of the same texts, synthesised whole");

    public enum Kind {
        WER,
        COUNT,
        ACCURACY,
        /** Of speed, where less is better. */
        TIME,
        /** Of speed, where more is better. */
        RATE,
        /** There to set the others against, and never gated. */
        REFERENCE
    }

    private final Kind kind;
    private final String title;

    Metric(Kind kind, String title) {
        this.kind = kind;
        this.title = title;
    }

    public static Optional<Metric> withKey(String key) {
        return Arrays.stream(values()).filter(m -> m.key().equals(key)).findFirst();
    }

    /** Its name in files. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Kind kind() {
        return kind;
    }

    public String title() {
        return title;
    }

    /** For people, with its unit. */
    public String format(double value) {
        if (kind == Kind.COUNT || this == WHOLE_TAIL_CUTS) {
            return String.format(Locale.ROOT, "%.0f", value);
        }
        if (key().endsWith("_ms")) {
            return String.format(Locale.ROOT, "%,.0f ms", value);
        }
        return kind == Kind.TIME || kind == Kind.RATE
                ? String.format(Locale.ROOT, "%.3f", value)
                : String.format(Locale.ROOT, "%.2f%%", 100 * value);
    }
}
