package dev.antiphon.eval.gate;

import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.eval.suite.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A thresholds file. It describes each stage in full, so that a gate needs no preset.
 *
 * @param entries by the stage's name, in the file's order
 */
record Thresholds(Path file, Map<String, Entry> entries) {
    static final int VERSION = 1;

    private static final List<String> STAGE_KEYS =
            List.of("thresholds", "suite", "data", "data_folder", "settings", "evidence", "any_hardware", "origin");

    private record Content(int version, Map<String, Object> stages) {}

    /** @param values without slack */
    record Entry(Stage stage, Origin origin, Map<Metric, Decimal> values) {
        /** Why these thresholds say nothing of such a run. It can be told without a server. */
        Optional<String> otherInput(Stage now, Result.Data data) {
            Map<String, String> then = Facts.ofSettings(stage);
            Map<String, String> facts = Facts.ofSettings(now);
            then.put("the data's SHA-256", origin.dataSha256());
            facts.put("the data's SHA-256", data.digest());
            return Facts.differences(then, facts);
        }

        /** Why they say nothing of a run on this server. Its build and its other models are what is gated. */
        Optional<String> otherServer(Stage now, Setup setup) {
            return origin.otherScorer(stage.suite(), setup)
                    .or(() -> stage.anyHardware() || now.anyHardware()
                            ? Optional.empty()
                            : origin.otherHardware(stage.suite(), setup));
        }
    }

    /** A file that is not there has no entries. */
    static Thresholds read(Path file) {
        Map<String, Entry> entries = new LinkedHashMap<>();
        if (Files.exists(file)) {
            Node root = Documents.json(file).ofVersion(VERSION).allowing(List.of("version", "stages"));
            root.get("stages").fields().forEach((name, node) -> entries.put(name, entry(node, file)));
        }
        return new Thresholds(file, entries);
    }

    private static Entry entry(Node node, Path file) {
        node.allowing(STAGE_KEYS);
        Suite suite = node.get("suite").as(Options::suiteNamed);
        Path folder = node.find("data_folder")
                .map(way -> Location.folderOf(file).resolve(way.as(Location::parse)))
                .orElse(null);
        Collection<Node> thresholds = node.get("thresholds").fields().values();
        Stage stage = new Stage(
                node.key().as(Stage::checkedName),
                suite,
                new Location(
                        folder,
                        node.find("data")
                                .map(data -> data.as(Location::parse).toString())
                                .orElse("")),
                null,
                Options.read(node.get("settings").allowing(Options.KEYS)),
                thresholds.stream().map(field -> field.key().as(Rules::named)).toList(),
                Stage.readEvidence(node, suite),
                node.find("any_hardware").map(Node::flag).orElse(false));
        Map<Metric, Decimal> values = new EnumMap<>(Metric.class);
        for (Node field : thresholds) {
            Metric metric = field.key().as(Rules::named);
            if (!stage.mayGate(metric)) {
                throw field.wrong(metric.key() + " depends on the hardware, so any_hardware cannot be true");
            }
            if (values.put(metric, field.as(text -> Rules.threshold(metric, text))) != null) {
                throw field.wrong(metric.key() + " is there twice");
            }
        }
        return new Entry(stage, Origin.read(node.get("origin")), values);
    }

    Optional<Entry> of(Stage stage) {
        return Optional.ofNullable(entries.get(stage.name()));
    }

    Preset asPreset() {
        return new Preset(
                String.valueOf(file.getFileName()),
                entries.values().stream().map(Entry::stage).toList(),
                List.of());
    }

    /** Replaces those stages in the file as it is now, and keeps the others. */
    static void update(Path file, List<Entry> changed) throws IOException {
        Map<String, Entry> entries = new LinkedHashMap<>(read(file).entries());
        changed.forEach(entry -> entries.put(entry.stage().name(), entry));
        Path folder = Files.createDirectories(Location.folderOf(file));
        Map<String, Object> stages = new LinkedHashMap<>();
        entries.forEach((name, entry) -> stages.put(name, fields(entry, folder)));
        JsonFiles.write(Files.exists(file) ? file.toRealPath() : file, new Content(VERSION, stages));
    }

    private static Map<String, Object> fields(Entry entry, Path folder) {
        Stage stage = entry.stage();
        Map<String, Decimal> values = new LinkedHashMap<>();
        entry.values().forEach((metric, value) -> values.put(metric.key(), value));
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("thresholds", values);
        fields.put("suite", stage.suite().label());
        fields.put("data", stage.data().name());
        stage.data().folderFrom(folder).ifPresent(way -> fields.put("data_folder", way));
        fields.put("settings", stage.options());
        fields.put("evidence", stage.evidence());
        fields.put("any_hardware", stage.anyHardware());
        fields.put("origin", entry.origin());
        return fields;
    }
}
