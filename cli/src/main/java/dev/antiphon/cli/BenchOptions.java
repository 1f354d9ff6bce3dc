package dev.antiphon.cli;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.bench.Kind;
import dev.antiphon.eval.bench.Limit;
import dev.antiphon.eval.bench.SweepPlan;
import dev.antiphon.eval.bench.power.PowerSource;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;

/** The flags that say what a sweep measures. */
final class BenchOptions {
    @Option(
            names = "--concurrency",
            split = ",",
            paramLabel = "N",
            description = "Closed loop: callers at once, for each point. The default is 1,2,4 and so on to 256.")
    @Nullable
    List<Integer> concurrency;

    @Option(
            names = "--rate",
            split = ",",
            paramLabel = "R",
            description = "Open loop: requests, or live conversations, that begin each second, for each point.")
    @Nullable
    List<Double> rate;

    @Option(names = "--duration", paramLabel = "SECONDS", description = "Of each point; 10 by default, 30 for live.")
    @Nullable
    Double duration;

    @Option(names = "--requests", paramLabel = "N", description = "For each point, in place of a duration.")
    @Nullable
    Integer requests;

    @Option(names = "--warmup", paramLabel = "SECONDS", description = "Before each point, at its load; 2 by default.")
    double warmup = 2;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "After which a request fails; 300 by default.")
    double timeout = 300;

    @Option(names = "--seed", paramLabel = "N", description = "Of the arrivals and the models; 0 by default.")
    long seed;

    @Option(names = "--data", paramLabel = "PATH", description = "Texts or recordings, in place of the built-in ones.")
    @Nullable
    Path data;

    @Option(names = "--model", paramLabel = "NAME", description = "For requests. The default is the server's first.")
    @Nullable
    String model;

    @Option(names = "--voice", paramLabel = "NAME", description = "The default is alloy.")
    @Nullable
    String voice;

    @Option(names = "--language", paramLabel = "CODE", description = "Of the speech that is sent; en by default.")
    @Nullable
    String language;

    @Option(names = "--max-tokens", paramLabel = "N", description = "The longest reply; 128 by default, 48 for live.")
    @Nullable
    Integer maxTokens;

    @Option(names = "--ignore-eos", description = "For chat: make every reply --max-tokens long.")
    boolean ignoreEos;

    @Option(names = "--aloud", description = "For chat: have the replies spoken.")
    boolean aloud;

    @Option(names = "--prefix-cache", description = "Let prompts repeat. Otherwise each begins with a new number.")
    boolean prefixCache;

    @Option(names = "--extra-body", paramLabel = "JSON", description = "More fields for each request or live session.")
    String extraBody = "{}";

    @Option(names = "--turns", paramLabel = "N", description = "For live: hang up after so many; with --rate, 4.")
    @Nullable
    Integer turns;

    @Option(names = "--max-ttft", paramLabel = "MS", description = "A limit on p95 of the first token.")
    @Nullable
    Double maxTtft;

    @Option(names = "--max-first-audio", paramLabel = "MS", description = "A limit on p95 of the first audio.")
    @Nullable
    Double maxFirstAudio;

    @Option(names = "--max-from-turn-end", paramLabel = "MS", description = "The same, from a live turn's end.")
    @Nullable
    Double maxFromTurnEnd;

    @Option(names = "--max-e2el", paramLabel = "MS", description = "A limit on p95 of a whole request.")
    @Nullable
    Double maxE2el;

    @Option(names = "--max-underrun", paramLabel = "MS", description = "A limit on the worst underrun.")
    @Nullable
    Double maxUnderrun;

    @Option(names = "--max-gaps", paramLabel = "N", description = "A limit on a point's stalls and silences.")
    @Nullable
    Integer maxGaps;

    @Option(
            names = "--power",
            paramLabel = "SENSOR",
            description =
                    "auto, none, cpu, gpu, or such as gpu:0,1. With --url, naming one says that the server runs here.")
    String power = "auto";

    @Option(names = "--require-power", description = "Fail a point that has no valid reading of power.")
    boolean requirePower;

    @Option(names = "--accuracy", paramLabel = "PATH", description = "Problems of gsm8k, to ask after the sweep.")
    @Nullable
    Path accuracy;

    @Option(names = "--accuracy-limit", paramLabel = "N", description = "Ask only the first N of them.")
    @Nullable
    Integer accuracyLimit;

    @Option(names = "--min-strict", paramLabel = "SHARE", description = "The least strict accuracy, such as 0.3.")
    @Nullable
    Double minStrict;

    @Option(names = "--min-flexible", paramLabel = "SHARE", description = "The least flexible accuracy.")
    @Nullable
    Double minFlexible;

    SweepPlan plan(Kind kind) {
        if (concurrency != null && rate != null) {
            throw new UsageException("a sweep is of --concurrency or of --rate, not both");
        }
        if (accuracy == null && (accuracyLimit != null || minStrict != null || minFlexible != null)) {
            throw new UsageException("--accuracy-limit, --min-strict and --min-flexible need --accuracy PATH");
        }
        List<Double> steps = rate != null
                ? rate
                : Objects.requireNonNullElse(concurrency, SweepPlan.NINE_POINTS).stream()
                        .map(Integer::doubleValue)
                        .toList();
        return new SweepPlan(
                kind,
                new SweepPlan.Loads(rate != null, steps, duration, requests, warmup, timeout, seed),
                new SweepPlan.Content(
                        data, model, voice, language, maxTokens, ignoreEos, aloud, prefixCache, extras(), turns),
                limits(),
                new PowerSource(power),
                requirePower,
                accuracy == null ? null : new SweepPlan.Gates(accuracy, accuracyLimit, minStrict, minFlexible));
    }

    private Map<Limit, Double> limits() {
        Map<Limit, Double> limits = new EnumMap<>(Limit.class);
        for (Limit limit : Limit.values()) {
            Number most = switch (limit) {
                case TTFT_P95_MS -> maxTtft;
                case FIRST_AUDIO_P95_MS -> maxFirstAudio;
                case TURN_END_TO_FIRST_AUDIO_P95_MS -> maxFromTurnEnd;
                case E2EL_P95_MS -> maxE2el;
                case UNDERRUN_MS -> maxUnderrun;
                case GAPS -> maxGaps;
            };
            if (most != null) {
                limits.put(limit, most.doubleValue());
            }
        }
        return limits;
    }

    private Map<String, Object> extras() {
        try {
            JsonNode json = Json.MAPPER.readTree(extraBody);
            if (json.isObject()) {
                return Json.MAPPER.convertValue(json, new TypeReference<>() {});
            }
        } catch (JacksonException e) {
            // Told below.
        }
        throw new UsageException("--extra-body must be a JSON object, such as {\"top_p\": 0.9}");
    }
}
