package dev.antiphon.eval.bench;

import dev.antiphon.eval.result.Latency;
import dev.antiphon.eval.result.Point;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A ceiling that a point may be held to. */
public enum Limit {
    TTFT_P95_MS("--max-ttft", "first token p95", Latency.TTFT_MS),
    FIRST_AUDIO_P95_MS("--max-first-audio", "first audio p95", Latency.FIRST_AUDIO_MS),
    TURN_END_TO_FIRST_AUDIO_P95_MS(
            "--max-from-turn-end", "first audio p95 from the turn's end", Latency.TURN_END_TO_FIRST_AUDIO_MS),
    E2EL_P95_MS("--max-e2el", "end to end p95", Latency.E2EL_MS),
    UNDERRUN_MS("--max-underrun", "the worst underrun", Latency.UNDERRUN_MS),
    GAPS("--max-gaps", "the count of gaps", Latency.UNDERRUN_MS);

    final String flag;
    /** A kind that lacks this has no use for the limit. */
    final Latency latency;

    private final String words;

    Limit(String flag, String words, Latency latency) {
        this.flag = flag;
        this.words = words;
        this.latency = latency;
    }

    String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** A figure that could not be had is a miss. */
    Optional<String> miss(double most, Map<String, Point.Spread> latencies, Point.@Nullable Gaps gaps) {
        Double value = value(latencies.get(latency.key()), gaps);
        if (value == null) {
            return Optional.of(words + " has no finite value");
        }
        String shown = String.format(Locale.ROOT, this == GAPS ? "%.0f" : "%.1f ms", value);
        return value <= most
                ? Optional.empty()
                : Optional.of(words + " is " + shown + ", over "
                        + BigDecimal.valueOf(most).stripTrailingZeros().toPlainString());
    }

    private @Nullable Double value(Point.@Nullable Spread spread, Point.@Nullable Gaps gaps) {
        if (this == GAPS) {
            return gaps == null ? null : Double.valueOf(gaps.stalls() + gaps.silences());
        }
        return spread == null ? null : this == UNDERRUN_MS ? spread.max() : spread.p95();
    }
}
