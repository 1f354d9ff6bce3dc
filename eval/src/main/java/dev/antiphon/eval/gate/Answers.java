package dev.antiphon.eval.gate;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.result.Metric;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The answers to the smart policy's questions that were given beforehand.
 *
 * @param byKey by {@code STAGE.METRIC}, {@code METRIC} or {@code default}
 */
record Answers(Map<String, Answer> byKey) {
    static final int VERSION = 1;
    static final Answers NONE = new Answers(Map.of());

    private static final String DEFAULT = "default";

    /** @param custom null to keep the old threshold or to apply the proposed one */
    record Answer(boolean keep, @Nullable Decimal custom) {
        static final Answer KEEP = new Answer(true, null);
        static final Answer APPLY = new Answer(false, null);

        /** @param metric null where the answer is for several, and so cannot be a number */
        static Answer parse(@Nullable Metric metric, String text) {
            return switch (text.strip().toLowerCase(Locale.ROOT)) {
                case "keep", "k" -> KEEP;
                case "apply", "a" -> APPLY;
                default -> {
                    if (metric == null || !text.matches("(?s).*\\d.*")) {
                        throw new UsageException("'" + text + "' is not "
                                + (metric == null ? "keep or apply" : "keep, apply or a number"));
                    }
                    yield new Answer(false, Rules.threshold(metric, text.strip()));
                }
            };
        }
    }

    /** @param stages all of the preset's, so that one file serves each subset of them */
    static Answers read(Path file, List<Stage> stages) {
        Node root = Documents.yamlOrJson(file);
        root.find("version").ifPresent(_ -> root.ofVersion(VERSION));
        Answers answers = new Answers(new HashMap<>());
        root.fields().forEach((key, node) -> {
            int dot = key.indexOf('.');
            if (node.mapping() != null) {
                node.fields().forEach((metric, answer) -> answers.add(key, metric, answer, named(key, node, stages)));
            } else if (dot > 0) {
                String stage = key.substring(0, dot);
                answers.add(stage, key.substring(dot + 1), node, named(stage, node, stages));
            } else if (key.equals(DEFAULT)) {
                answers.byKey.put(DEFAULT, node.as(text -> Answer.parse(null, text)));
            } else if (!key.equals("version")) {
                answers.add("", key, node, stages);
            }
        });
        return answers;
    }

    private static List<Stage> named(String name, Node node, List<Stage> stages) {
        return List.of(stages.stream()
                .filter(stage -> stage.name().equals(name))
                .findFirst()
                .orElseThrow(() -> node.wrong("unknown stage '" + name + "'; the stages are "
                        + String.join(", ", stages.stream().map(Stage::name).toList()))));
    }

    private void add(String stage, String key, Node node, List<Stage> stages) {
        List<Metric> gated = stages.stream()
                .flatMap(each -> each.gated().stream())
                .distinct()
                .toList();
        Metric metric = gated.stream()
                .filter(each -> each.key().equalsIgnoreCase(key))
                .findFirst()
                .orElseThrow(() -> node.wrong("unknown key '" + key + "'; the gated metrics are "
                        + String.join(", ", gated.stream().map(Metric::key).toList())));
        String name = stage.isEmpty() ? metric.key() : stage + "." + metric.key();
        if (byKey.put(name, node.as(text -> Answer.parse(metric, text))) != null) {
            throw node.wrong(name + " is answered twice");
        }
    }

    /** One that names the metric, and so holds even where nothing would be asked. */
    Optional<Answer> about(Stage stage, Metric metric) {
        return Optional.ofNullable(byKey.getOrDefault(stage.name() + "." + metric.key(), byKey.get(metric.key())));
    }

    Optional<Answer> byDefault() {
        return Optional.ofNullable(byKey.get(DEFAULT));
    }
}
