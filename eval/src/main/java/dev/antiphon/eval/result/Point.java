package dev.antiphon.eval.result;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One load of a sweep. What was not measured is null.
 *
 * @param concurrency of a closed loop
 * @param rate of an open loop: requests or conversations a second
 * @param latency by {@link Latency#key}; one that the sweep's kind lacks is absent
 * @param misses the limits that it did not keep, in words
 */
public record Point(
        @Nullable Integer concurrency,
        @Nullable Double rate,
        double wallSeconds,
        Requests requests,
        Throughput throughput,
        Map<String, Spread> latency,
        @Nullable Gaps gaps,
        Power power,
        Client client,
        List<String> misses,
        List<Attempt> samples) {

    public double load() {
        return concurrency == null ? Objects.requireNonNull(rate) : concurrency;
    }

    /** The counts of a point. {@code errors} says how often each of the commonest causes came. */
    public record Requests(int sent, int succeeded, int refused, int failed, Map<String, Integer> errors) {
        public int lost() {
            return refused + failed;
        }
    }

    /** Only successes add to these, and every request adds its time. The counts of tokens are the server's. */
    public record Throughput(
            double requestsPerSecond,
            @Nullable Long promptTokens,
            @Nullable Long cachedTokens,
            @Nullable Long outputTokens,
            @Nullable Double tokensPerWallSecond,
            @Nullable Double tokensPerRequestSecond,
            @Nullable Double audioSeconds,
            @Nullable Double audioSecondsPerSecond) {}

    /** A refused or failed request ranks as infinitely slow, and a figure that it makes infinite is null. */
    public record Spread(
            @Nullable Double mean,
            @Nullable Double p50,
            @Nullable Double p95,
            @Nullable Double p99,
            @Nullable Double max) {}

    public record Gaps(int stalls, int silences) {}

    /** A reading that is not valid has its {@code problem}, and no figures. */
    public record Power(
            boolean valid,
            @Nullable String problem,
            @Nullable String sensor,
            int samples,
            @Nullable Double joules,
            @Nullable Double watts,
            @Nullable Double joulesPerRequest,
            @Nullable Double joulesPerToken,
            @Nullable Double joulesPerAudioSecond) {
        public static Power invalid(String problem, @Nullable String sensor, int samples) {
            return new Power(false, problem, sensor, samples, null, null, null, null, null);
        }
    }

    /**
     * How the machine that made the load fared.
     *
     * @param lagP99Ms how late the client woke for what it had to do
     * @param cpuBusy the share of all its processors' time that was used
     * @param cpuSteal the share that a hypervisor withheld
     */
    public record Client(
            double lagP99Ms,
            double lagMaxMs,
            boolean fellBehind,
            @Nullable Double cpuBusy,
            @Nullable Double cpuSteal) {}

    /**
     * One request or live turn.
     *
     * @param atMs when it was due, from the start of the point
     * @param outcome {@code ok}, {@code refused} or {@code failed}
     */
    public record Attempt(
            double atMs,
            double elapsedMs,
            String outcome,
            @Nullable String error,
            Sample.@Nullable Timing timing,
            @Nullable Double turnEndToFirstAudioMs) {}
}
