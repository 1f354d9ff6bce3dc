package dev.antiphon.eval.gate;

import static dev.antiphon.eval.result.Metric.ABOVE_HALF;
import static dev.antiphon.eval.result.Metric.ACCURACY;
import static dev.antiphon.eval.result.Metric.ADDED_SPEECH;
import static dev.antiphon.eval.result.Metric.E2EL_P50_MS;
import static dev.antiphon.eval.result.Metric.E2EL_P95_MS;
import static dev.antiphon.eval.result.Metric.FAILURES;
import static dev.antiphon.eval.result.Metric.FIRST_AUDIO_P50_MS;
import static dev.antiphon.eval.result.Metric.FIRST_AUDIO_P95_MS;
import static dev.antiphon.eval.result.Metric.FLEXIBLE_ACCURACY;
import static dev.antiphon.eval.result.Metric.LAST_WORD_WRONG;
import static dev.antiphon.eval.result.Metric.RTF;
import static dev.antiphon.eval.result.Metric.SILENCES;
import static dev.antiphon.eval.result.Metric.STALLS;
import static dev.antiphon.eval.result.Metric.STRICT_ACCURACY;
import static dev.antiphon.eval.result.Metric.TAIL_CUTS;
import static dev.antiphon.eval.result.Metric.THROUGHPUT;
import static dev.antiphon.eval.result.Metric.TOKENS_PER_REQUEST_SECOND;
import static dev.antiphon.eval.result.Metric.TOKENS_PER_WALL_SECOND;
import static dev.antiphon.eval.result.Metric.TTFT_P50_MS;
import static dev.antiphon.eval.result.Metric.TTFT_P95_MS;
import static dev.antiphon.eval.result.Metric.UNDERRUN_MS;
import static dev.antiphon.eval.result.Metric.UNPARSED;
import static dev.antiphon.eval.result.Metric.WER;
import static dev.antiphon.eval.result.Metric.WER_OF_REST;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Metric.Kind;
import dev.antiphon.eval.suite.Suite;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Which metrics are gated, which way each is worse, and how much slack it has. */
final class Rules {
    private static final int SIGNIFICANT_DIGITS = 4;

    private Rules() {}

    static boolean isFloor(Metric metric) {
        return metric.kind() == Kind.ACCURACY || metric.kind() == Kind.RATE;
    }

    /** Whether it depends on time, and so on the hardware. */
    static boolean isSpeed(Metric metric) {
        return metric.kind() == Kind.TIME || metric.kind() == Kind.RATE || metric == STALLS;
    }

    static boolean isWorse(Metric metric, BigDecimal value, BigDecimal than) {
        return isFloor(metric) ? value.compareTo(than) < 0 : value.compareTo(than) > 0;
    }

    /** Rounds towards the worse, so that what was seen meets a threshold that is made of it. */
    static Decimal rounded(Metric metric, double seen) {
        RoundingMode lenient = isFloor(metric) ? RoundingMode.FLOOR : RoundingMode.CEILING;
        BigDecimal exact = BigDecimal.valueOf(seen);
        int wholeDigits = exact.precision() - exact.scale();
        return Decimal.of(exact.round(new MathContext(Math.max(SIGNIFICANT_DIGITS, wholeDigits), lenient)));
    }

    /** The worst value that passes. */
    static Decimal limit(Metric metric, Decimal threshold) {
        BigDecimal value = threshold.value();
        return Decimal.of(
                switch (metric.kind()) {
                    case RATE -> value.multiply(new BigDecimal("0.875"));
                    case TIME -> value.multiply(new BigDecimal("1.125"));
                    case WER -> value.multiply(new BigDecimal("1.25"));
                    case COUNT -> value.add(BigDecimal.ONE);
                    case ACCURACY, REFERENCE -> value;
                });
    }

    /** The limit in words. */
    static String bound(Metric metric, Decimal threshold) {
        return (isFloor(metric) ? "at least " : "at most ") + limit(metric, threshold);
    }

    static Decimal threshold(Metric metric, String text) {
        Decimal threshold = Decimal.parse(text);
        BigDecimal value = threshold.value();
        if (metric.kind() == Kind.COUNT && value.stripTrailingZeros().scale() > 0) {
            throw new UsageException(metric.key() + " is a count, so it cannot be " + text);
        }
        // Meant as a percentage, an error rate would make a gate that nothing misses.
        if ((metric.kind() == Kind.ACCURACY || metric.kind() == Kind.WER) && value.compareTo(BigDecimal.ONE) > 0) {
            throw new UsageException(metric.key() + " is a fraction, as in 0.03 for 3%, so it cannot be " + text);
        }
        return threshold;
    }

    /** The metric of that name, if it can have a threshold. */
    static Metric named(String key) {
        Metric metric = Metric.withKey(key.toLowerCase(Locale.ROOT))
                .orElseThrow(() -> new UsageException("unknown metric '" + key + "'; the metrics are "
                        + Arrays.stream(Metric.values())
                                .filter(known -> known != FAILURES && known.kind() != Kind.REFERENCE)
                                .map(Metric::key)
                                .collect(Collectors.joining(", "))));
        if (metric == FAILURES) {
            throw new UsageException("failures has no threshold: a failed sample always fails the gate");
        }
        if (metric.kind() == Kind.REFERENCE) {
            throw new UsageException(key + " is there for comparison, and is never gated");
        }
        return metric;
    }

    /** What is gated where a preset names nothing. It is fixed, so that a run which lacks one is noticed. */
    static Set<Metric> usualFor(Suite suite) {
        Set<Metric> metrics = switch (suite) {
            case TTS -> EnumSet.of(RTF);
            case ASR -> EnumSet.of(WER, WER_OF_REST, ABOVE_HALF, RTF);
            case DUPLEX -> EnumSet.of(TTFT_P50_MS, TTFT_P95_MS);
            case GSM8K -> EnumSet.of(STRICT_ACCURACY, FLEXIBLE_ACCURACY, UNPARSED);
            default -> EnumSet.of(ACCURACY, UNPARSED);
        };
        if (metrics.contains(UNPARSED)) {
            Collections.addAll(metrics, TTFT_P50_MS, TTFT_P95_MS, TOKENS_PER_REQUEST_SECOND, TOKENS_PER_WALL_SECOND);
        }
        if (suite != Suite.DUPLEX) {
            Collections.addAll(metrics, E2EL_P50_MS, E2EL_P95_MS, THROUGHPUT);
        }
        if (suite.speaks()) {
            Collections.addAll(metrics, WER, WER_OF_REST, ABOVE_HALF, TAIL_CUTS, LAST_WORD_WRONG, ADDED_SPEECH);
            Collections.addAll(metrics, SILENCES, STALLS, FIRST_AUDIO_P50_MS, FIRST_AUDIO_P95_MS, UNDERRUN_MS);
        }
        return metrics;
    }
}
