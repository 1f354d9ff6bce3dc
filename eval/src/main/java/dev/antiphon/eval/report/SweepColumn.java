package dev.antiphon.eval.report;

import dev.antiphon.eval.result.Latency;
import dev.antiphon.eval.result.Point;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The figures of a point that tables and plots show. */
public enum SweepColumn {
    SUCCEEDED("ok", "Succeeded", 0),
    REFUSED("refused", "Refused", 0),
    FAILED("failed", "Failed", 0),
    REQUESTS_PER_SECOND("req/s", "Successes a second", 2),
    TOKENS_PER_WALL_SECOND("tok/s", "Tokens a second", 1),
    TOKENS_PER_REQUEST_SECOND("each", "Tokens a second of request time", 1),
    AUDIO_SECONDS_PER_SECOND("audio/s", "Seconds of audio a second", 1),
    TTFT_P50_MS("ttft50", "First token, p50 (ms)", 0),
    TTFT_P95_MS("ttft95", "First token, p95 (ms)", 0),
    FIRST_AUDIO_P50_MS("audio50", "First audio, p50 (ms)", 0),
    FIRST_AUDIO_P95_MS("audio95", "First audio, p95 (ms)", 0),
    FIRST_AUDIO_MAX_MS("audiomax", "First audio, worst (ms)", 0),
    TURN_END_TO_FIRST_AUDIO_P50_MS("turn50", "First audio from turn's end, p50 (ms)", 0),
    TURN_END_TO_FIRST_AUDIO_P95_MS("turn95", "First audio from turn's end, p95 (ms)", 0),
    E2EL_P50_MS("e2el50", "End to end, p50 (ms)", 0),
    E2EL_P95_MS("e2el95", "End to end, p95 (ms)", 0),
    E2EL_MAX_MS("e2elmax", "End to end, worst (ms)", 0),
    RTF("rtf", "Real-time factor", 3),
    UNDERRUN_MS("underrun", "Worst underrun (ms)", 0),
    GAPS("gaps", "Gaps", 0),
    WATTS("W", "Watts", 1),
    JOULES_PER_TOKEN("J/tok", "Joules a token", 3),
    JOULES_PER_AUDIO_SECOND("J/audio", "Joules a second of audio", 3),
    CPU_STEAL_PERCENT("steal%", "CPU withheld (%)", 1),
    CLIENT_LAG_P99_MS("lag99", "Client's lag, p99 (ms)", 0);

    final String heading;
    private final String title;
    private final int decimals;

    SweepColumn(String heading, String title, int decimals) {
        this.heading = heading;
        this.title = title;
        this.decimals = decimals;
    }

    /** Those for which any of the points has a value. */
    public static List<SweepColumn> having(List<Point> points) {
        return Arrays.stream(values())
                .filter(column -> points.stream().anyMatch(point -> column.of(point) != null))
                .toList();
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String title() {
        return title;
    }

    /** Null if it was not measured, and infinite where it falls on a request that was refused or failed. */
    public @Nullable Double of(Point point) {
        Number value = value(point);
        return value == null ? null : value.doubleValue();
    }

    public String format(@Nullable Double value) {
        return value == null
                ? "-"
                : value.isInfinite() ? "inf" : String.format(Locale.ROOT, "%." + decimals + "f", value);
    }

    private @Nullable Number value(Point point) {
        return switch (this) {
            case SUCCEEDED -> point.requests().succeeded();
            case REFUSED -> point.requests().refused();
            case FAILED -> point.requests().failed();
            case REQUESTS_PER_SECOND -> point.throughput().requestsPerSecond();
            case TOKENS_PER_WALL_SECOND -> point.throughput().tokensPerWallSecond();
            case TOKENS_PER_REQUEST_SECOND -> point.throughput().tokensPerRequestSecond();
            case AUDIO_SECONDS_PER_SECOND -> point.throughput().audioSecondsPerSecond();
            case TTFT_P50_MS -> latency(point, Latency.TTFT_MS, Point.Spread::p50);
            case TTFT_P95_MS -> latency(point, Latency.TTFT_MS, Point.Spread::p95);
            case FIRST_AUDIO_P50_MS -> latency(point, Latency.FIRST_AUDIO_MS, Point.Spread::p50);
            case FIRST_AUDIO_P95_MS -> latency(point, Latency.FIRST_AUDIO_MS, Point.Spread::p95);
            case FIRST_AUDIO_MAX_MS -> latency(point, Latency.FIRST_AUDIO_MS, Point.Spread::max);
            case TURN_END_TO_FIRST_AUDIO_P50_MS ->
                latency(point, Latency.TURN_END_TO_FIRST_AUDIO_MS, Point.Spread::p50);
            case TURN_END_TO_FIRST_AUDIO_P95_MS ->
                latency(point, Latency.TURN_END_TO_FIRST_AUDIO_MS, Point.Spread::p95);
            case E2EL_P50_MS -> latency(point, Latency.E2EL_MS, Point.Spread::p50);
            case E2EL_P95_MS -> latency(point, Latency.E2EL_MS, Point.Spread::p95);
            case E2EL_MAX_MS -> latency(point, Latency.E2EL_MS, Point.Spread::max);
            case RTF -> latency(point, Latency.RTF, Point.Spread::mean);
            case UNDERRUN_MS -> latency(point, Latency.UNDERRUN_MS, Point.Spread::max);
            case GAPS ->
                point.gaps() == null
                        ? null
                        : point.gaps().stalls() + point.gaps().silences();
            case WATTS -> point.power().watts();
            case JOULES_PER_TOKEN -> point.power().joulesPerToken();
            case JOULES_PER_AUDIO_SECOND -> point.power().joulesPerAudioSecond();
            case CPU_STEAL_PERCENT ->
                point.client().cpuSteal() == null ? null : 100 * point.client().cpuSteal();
            case CLIENT_LAG_P99_MS -> point.client().lagP99Ms();
        };
    }

    private static @Nullable Double latency(
            Point point, Latency latency, Function<Point.Spread, @Nullable Double> figure) {
        Point.Spread spread = point.latency().get(latency.key());
        if (spread == null) {
            return null;
        }
        Double value = figure.apply(spread);
        return value == null ? Double.POSITIVE_INFINITY : value;
    }
}
