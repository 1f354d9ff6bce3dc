package dev.antiphon.eval.gate;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.suite.Plan;
import dev.antiphon.eval.suite.Suite;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of a stage's runs, which a preset and a thresholds file spell alike. See {@link Plan}. */
record Options(
        int concurrency,
        long seed,
        @Nullable Integer limit,
        @Nullable String language,
        @Nullable String voice,
        @Nullable Integer maxTokens,
        @Nullable Integer turns,
        Plan.Line line,
        boolean logRequests) {
    static final List<String> KEYS =
            List.of("concurrency", "seed", "limit", "language", "voice", "max_tokens", "turns", "line", "log_requests");

    static Options read(Node node) {
        return new Options(
                node.find("concurrency").map(Node::positive).orElse(1),
                node.find("seed").map(Node::whole).orElse(0L),
                node.find("limit").map(Node::positive).orElse(null),
                node.find("language").map(Node::text).orElse(null),
                node.find("voice").map(Node::text).orElse(null),
                node.find("max_tokens").map(Node::positive).orElse(null),
                node.find("turns").map(Node::positive).orElse(null),
                node.find("line").map(line -> line.as(Options::lineNamed)).orElse(Plan.Line.CLEAN),
                node.find("log_requests").map(Node::flag).orElse(false));
    }

    static Suite suiteNamed(String name) {
        return Suite.named(name)
                .orElseThrow(() -> new UsageException("unknown suite '" + name + "'; the suites are "
                        + String.join(
                                ", ",
                                Arrays.stream(Suite.values()).map(Suite::label).toList())));
    }

    private static Plan.Line lineNamed(String name) {
        return Arrays.stream(Plan.Line.values())
                .filter(line -> line.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new UsageException("line must be clean, ulaw or alaw, not '" + name + "'"));
    }

    Options limitedTo(@Nullable Integer items) {
        return items == null
                ? this
                : new Options(concurrency, seed, items, language, voice, maxTokens, turns, line, logRequests);
    }

    Plan plan(Suite suite, Path data, @Nullable Path humanSpeech) {
        return new Plan(
                suite,
                data,
                concurrency,
                seed,
                limit,
                language,
                voice,
                maxTokens,
                turns,
                humanSpeech,
                line,
                logRequests);
    }

    /** By key, without those that are not set. */
    @JsonValue
    Map<String, Object> values() {
        List<@Nullable Object> values = Arrays.asList(
                concurrency,
                seed,
                limit,
                language,
                voice,
                maxTokens,
                turns,
                line == Plan.Line.CLEAN ? null : line.name().toLowerCase(Locale.ROOT),
                logRequests ? true : null);
        Map<String, Object> set = new LinkedHashMap<>();
        for (int i = 0; i < KEYS.size(); i++) {
            Object value = values.get(i);
            if (value != null) {
                set.put(KEYS.get(i), value);
            }
        }
        return set;
    }
}
