package dev.antiphon.eval.bench;

import dev.antiphon.eval.Places;
import dev.antiphon.eval.client.Timed;
import dev.antiphon.eval.result.Latency;
import dev.antiphon.eval.result.Percentiles;
import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sample;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one point. A request that was refused or failed ranks as infinitely slow: left out, or timed to its
 * refusal, it would make the server look quicker the more it turned away.
 */
final class Tally {
    private static final int CAUSES_KEPT = 10;

    private final Loop.Window window;
    private final List<Timed> successes;
    private final int lost;

    Tally(Loop.Window window) {
        this.window = window;
        successes = present(window.outcomes(), Outcome::timed);
        lost = window.outcomes().size() - successes.size();
    }

    double wallSeconds() {
        return (window.end() - window.start()) / 1000;
    }

    Point.Requests requests() {
        Map<String, Integer> causes = new TreeMap<>();
        present(window.outcomes(), Tally::error).forEach(error -> causes.merge(error, 1, Integer::sum));
        Map<String, Integer> commonest = new LinkedHashMap<>();
        causes.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(CAUSES_KEPT)
                .forEach(cause -> commonest.put(cause.getKey(), cause.getValue()));
        int refused =
                (int) window.outcomes().stream().filter(Outcome::isRefused).count();
        return new Point.Requests(window.outcomes().size(), successes.size(), refused, lost - refused, commonest);
    }

    /** @param paced whether a request lasts as long as its speech, whatever the server's speed */
    Point.Throughput throughput(boolean paced) {
        Double output =
                total(timed -> timed.tokens() == null ? null : timed.tokens().output());
        Double prompt =
                total(timed -> timed.tokens() == null ? null : timed.tokens().prompt());
        Double cached =
                total(timed -> timed.tokens() == null ? null : timed.tokens().cached());
        Double audioMs = total(timed -> timed.timing().audioMs());
        double requestMs = window.outcomes().stream()
                .mapToDouble(outcome -> outcome.timed() == null
                        ? outcome.endedAt() - outcome.dueAt()
                        : outcome.timed().timing().e2elMs())
                .sum();
        return new Point.Throughput(
                successes.size() / wallSeconds(),
                prompt == null ? null : prompt.longValue(),
                cached == null ? null : cached.longValue(),
                output == null ? null : output.longValue(),
                output == null ? null : output / wallSeconds(),
                output == null || paced ? null : 1000 * output / requestMs,
                audioMs == null ? null : audioMs / 1000,
                audioMs == null ? null : audioMs / 1000 / wallSeconds());
    }

    /** One that no request gave a value for, though none was lost, is left out. */
    Map<String, Point.Spread> latency(List<Latency> wanted) {
        Map<String, Point.Spread> spreads = new LinkedHashMap<>();
        for (Latency latency : wanted) {
            double[] sorted = DoubleStream.concat(
                            present(successes, timed -> value(latency, timed)).stream()
                                    .mapToDouble(Double::doubleValue),
                            DoubleStream.generate(() -> Double.POSITIVE_INFINITY)
                                    .limit(lost))
                    .sorted()
                    .toArray();
            if (sorted.length > 0) {
                spreads.put(
                        latency.key(),
                        new Point.Spread(
                                finite(Arrays.stream(sorted).sum() / sorted.length),
                                finite(Percentiles.of(sorted, 50)),
                                finite(Percentiles.of(sorted, 95)),
                                finite(Percentiles.of(sorted, 99)),
                                finite(sorted[sorted.length - 1])));
            }
        }
        return spreads;
    }

    Point.@Nullable Gaps gaps() {
        List<Sample.Playback> played =
                present(successes, timed -> timed.timing().playback());
        return played.isEmpty()
                ? null
                : new Point.Gaps(
                        played.stream().mapToInt(Sample.Playback::stalls).sum(),
                        played.stream().mapToInt(Sample.Playback::silences).sum());
    }

    List<Point.Attempt> samples() {
        return window.outcomes().stream()
                .map(outcome -> new Point.Attempt(
                        outcome.dueAt() - window.start(),
                        outcome.endedAt() - outcome.dueAt(),
                        outcome.timed() != null ? "ok" : outcome.isRefused() ? "refused" : "failed",
                        error(outcome),
                        outcome.timed() == null ? null : outcome.timed().timing(),
                        outcome.timed() == null ? null : outcome.timed().turnEndToFirstAudioMs()))
                .toList();
    }

    /** Null unless every success has the amount. */
    private @Nullable Double total(Function<Timed, @Nullable Number> amount) {
        List<Number> amounts = present(successes, amount);
        return amounts.isEmpty() || amounts.size() < successes.size()
                ? null
                : amounts.stream().mapToDouble(Number::doubleValue).sum();
    }

    private static @Nullable Double value(Latency latency, Timed timed) {
        Sample.Timing timing = timed.timing();
        return switch (latency) {
            case TTFT_MS -> timing.ttftMs();
            case FIRST_AUDIO_MS -> timing.firstAudioMs();
            case TURN_END_TO_FIRST_AUDIO_MS -> timed.turnEndToFirstAudioMs();
            case E2EL_MS -> Double.valueOf(timing.e2elMs());
            case UNDERRUN_MS ->
                timing.playback() == null ? null : timing.playback().underrunMs();
            case RTF -> timing.audioMs() == null ? null : timing.e2elMs() / timing.audioMs();
        };
    }

    private static @Nullable String error(Outcome outcome) {
        return outcome.failure() == null
                ? null
                : Places.without(String.valueOf(outcome.failure().getMessage()));
    }

    private static @Nullable Double finite(double value) {
        return Double.isFinite(value) ? value : null;
    }

    private static <T, R> List<R> present(List<T> all, Function<T, @Nullable R> part) {
        return all.stream()
                .flatMap(item -> Stream.<R>ofNullable(part.apply(item)))
                .toList();
    }
}
