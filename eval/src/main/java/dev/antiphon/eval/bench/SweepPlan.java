package dev.antiphon.eval.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.bench.power.PowerSource;
import dev.antiphon.eval.data.Digests;
import dev.antiphon.eval.result.Latency;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** What to measure. Null takes the default. One that is out of range, or would be ignored, is a usage error. */
public record SweepPlan(
        Kind kind,
        Loads loads,
        Content content,
        Map<Limit, Double> limits,
        PowerSource power,
        boolean requirePower,
        @Nullable Gates gates) {
    public static final List<Integer> NINE_POINTS = List.of(1, 2, 4, 8, 16, 32, 64, 128, 256);

    private static final int MOST_CALLERS = 10_000;
    private static final int MOST_REQUESTS = 1_000_000;
    private static final double MOST_SECONDS = 86_400;

    /**
     * The points, and how long each lasts. Times are in seconds.
     *
     * @param open whether the {@code steps} are rates, and not concurrencies
     * @param requests for each point, in place of a {@code duration}
     */
    public record Loads(
            boolean open,
            List<Double> steps,
            @Nullable Double duration,
            @Nullable Integer requests,
            double warmup,
            double timeout,
            long seed) {}

    /**
     * What is sent.
     *
     * @param prefixCache whether prompts may repeat, so that a prefix cache can serve them
     * @param extraBody fields for every request, or for a live session, which replace the usual ones
     * @param turns of each live conversation
     */
    public record Content(
            @Nullable Path data,
            @Nullable String model,
            @Nullable String voice,
            @Nullable String language,
            @Nullable Integer maxTokens,
            boolean ignoreEos,
            boolean aloud,
            boolean prefixCache,
            Map<String, Object> extraBody,
            @Nullable Integer turns) {}

    /** The problems of {@code gsm8k} to ask after the sweep, and the least accuracies that pass, as fractions. */
    public record Gates(
            Path data,
            @Nullable Integer limit,
            @Nullable Double minStrict,
            @Nullable Double minFlexible) {}

    List<Latency> latencies() {
        return kind.latencies(content.aloud);
    }

    boolean speaks() {
        return latencies().contains(Latency.UNDERRUN_MS);
    }

    double duration() {
        return Objects.requireNonNullElse(loads.duration, kind == Kind.LIVE ? 30.0 : 10.0);
    }

    Duration timeout() {
        return Duration.ofMillis(Math.round(1000 * loads.timeout));
    }

    int maxTokens() {
        return Objects.requireNonNullElse(content.maxTokens, kind == Kind.LIVE ? 48 : 128);
    }

    /** The requests that one arrival of an open loop makes. */
    int turnsOfArrival() {
        return kind == Kind.LIVE ? Objects.requireNonNullElse(content.turns, 4) : 1;
    }

    void check() {
        checkLoads();
        requireRange("--max-tokens", content.maxTokens, 1, MOST_REQUESTS);
        requireRange("--turns", content.turns, 1, MOST_REQUESTS);
        requireUse("--max-tokens", content.maxTokens != null, kind.thinks());
        requireUse("--prefix-cache", content.prefixCache, kind.thinks());
        requireUse("--ignore-eos", content.ignoreEos, kind == Kind.CHAT);
        requireUse("--aloud", content.aloud, kind == Kind.CHAT);
        requireUse("--turns", content.turns != null, kind == Kind.LIVE);
        requireUse("--language", content.language != null, kind.needsClips());
        requireUse("--voice", content.voice != null, speaks() || kind.needsClips());
        requireUse("--accuracy", gates != null, kind.thinks());
        limits.forEach((limit, most) -> {
            requireUse(limit.flag, true, latencies().contains(limit.latency));
            requireRange(limit.flag, most, 0, 1000 * MOST_SECONDS);
        });
        if (gates != null) {
            requireRange("--accuracy-limit", gates.limit, 1, MOST_REQUESTS);
            requireRange("--min-strict", gates.minStrict, 0, 1);
            requireRange("--min-flexible", gates.minFlexible, 0, 1);
        }
        if (requirePower && power.choice().equals("none")) {
            throw new UsageException("--require-power contradicts --power none");
        }
    }

    /** Those in effect, without the paths. */
    Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        BiConsumer<String, @Nullable Object> put = (name, value) -> {
            if (value != null && !value.equals(false)) {
                settings.put(name, value instanceof Double number ? plain(number) : value.toString());
            }
        };
        put.accept(
                loads.open ? "rate" : "concurrency",
                loads.steps.stream().map(SweepPlan::plain).collect(Collectors.joining(",")));
        put.accept("duration_seconds", loads.requests == null ? duration() : null);
        put.accept("requests", loads.requests);
        put.accept("warmup_seconds", loads.warmup);
        put.accept("timeout_seconds", loads.timeout);
        put.accept("seed", loads.seed);
        put.accept("voice", content.voice);
        put.accept("language", content.language);
        put.accept("max_tokens", kind.thinks() ? maxTokens() : null);
        put.accept("ignore_eos", content.ignoreEos);
        put.accept("aloud", content.aloud);
        put.accept("prefix_cache", content.prefixCache);
        put.accept("turns", kind == Kind.LIVE && loads.open ? Integer.valueOf(turnsOfArrival()) : content.turns);
        if (!content.extraBody.isEmpty()) {
            // It may hold a secret.
            String json = JsonMapper.shared().writeValueAsString(new TreeMap<>(content.extraBody));
            put.accept("extra_body_sha256", Digests.of(json.getBytes(UTF_8)));
        }
        put.accept("power", power.choice());
        put.accept("require_power", requirePower);
        if (gates != null) {
            put.accept("min_strict", gates.minStrict);
            put.accept("min_flexible", gates.minFlexible);
        }
        return settings;
    }

    static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    private void checkLoads() {
        String flag = loads.open ? "--rate" : "--concurrency";
        if (loads.duration != null && loads.requests != null) {
            throw new UsageException("a point lasts for --duration or for --requests, not both");
        }
        requireRange("--duration", loads.duration, 0.01, MOST_SECONDS);
        requireRange("--requests", loads.requests, 1, MOST_REQUESTS);
        requireRange("--warmup", loads.warmup, 0, MOST_SECONDS);
        requireRange("--timeout", loads.timeout, 1, MOST_SECONDS);
        if (loads.steps.isEmpty() || loads.steps.stream().distinct().count() < loads.steps.size()) {
            throw new UsageException(flag + " needs at least one load, and each only once");
        }
        for (double step : loads.steps) {
            requireRange(flag, step, loads.open ? 0.001 : 1, MOST_CALLERS);
            if (loads.open && step * Math.max(loads.warmup, loads.requests == null ? duration() : 0) > MOST_REQUESTS) {
                throw new UsageException("a point may have a million requests; lower --rate or --duration");
            }
        }
    }

    private static void requireRange(String flag, @Nullable Number value, double least, double most) {
        if (value != null && !(value.doubleValue() >= least && value.doubleValue() <= most)) {
            throw new UsageException("%s must be from %s to %s, not %s"
                    .formatted(flag, plain(least), plain(most), value.toString().replaceFirst("\\.0$", "")));
        }
    }

    private void requireUse(String flag, boolean given, boolean used) {
        if (given && !used) {
            throw new UsageException("bench " + kind.label() + " has no use for " + flag
                    + (kind == Kind.CHAT && flag.matches("--(voice|max-(first-audio|underrun|gaps))")
                            ? " without --aloud"
                            : ""));
        }
    }
}
