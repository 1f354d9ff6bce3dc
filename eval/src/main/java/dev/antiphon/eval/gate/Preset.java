package dev.antiphon.eval.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.suite.Suite;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stages to run, and what must be active in them.
 *
 * @param name without any folder
 * @param evidence demanded of each stage that can show it
 */
record Preset(String name, List<Stage> stages, List<Evidence> evidence) {
    static final int VERSION = 1;
    static final List<String> BUILT_IN = List.of("tts", "asr", "duplex", "gsm8k", "omni", "omni-graphs");

    private static final List<String> KEYS = List.of("version", "stages", "evidence", "any_hardware");
    private static final List<String> STAGE_KEYS = Stream.concat(
                    Stream.of("name", "suite", "data", "metrics", "evidence", "human_speech"), Options.KEYS.stream())
            .toList();

    /** A built-in's name outranks a file's, which {@code ./} reaches. */
    static Preset named(String nameOrFile) {
        if (BUILT_IN.contains(nameOrFile)) {
            return read(nameOrFile, Documents.yaml(nameOrFile, resource(nameOrFile)), Path.of(""));
        }
        Path file = Location.parse(nameOrFile);
        if (!Files.exists(file)) {
            throw new UsageException(
                    "the preset " + nameOrFile + " is neither a file nor one of " + String.join(", ", BUILT_IN));
        }
        return read(String.valueOf(file.getFileName()), Documents.yamlOrJson(file), Location.folderOf(file));
    }

    Set<Suite> suites() {
        return stages.stream().map(Stage::suite).collect(Collectors.toSet());
    }

    private static String resource(String name) {
        try (InputStream stream = Objects.requireNonNull(Preset.class.getResourceAsStream(name + ".yaml"))) {
            return new String(stream.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Preset read(String name, Node root, Path folder) {
        root.ofVersion(VERSION).allowing(KEYS);
        boolean anyHardware = root.find("any_hardware").map(Node::flag).orElse(false);
        List<Stage> stages = new ArrayList<>();
        for (Node node : root.get("stages").list()) {
            Stage stage = stage(node.allowing(STAGE_KEYS), folder, anyHardware);
            // Some file systems would give both one folder.
            if (stages.stream().anyMatch(other -> other.name().equalsIgnoreCase(stage.name()))) {
                throw node.wrong("a second stage is called " + stage.name() + "; give it another name");
            }
            stages.add(stage);
        }
        if (stages.isEmpty()) {
            throw root.get("stages").wrong("there is no stage");
        }
        List<Evidence> evidence = root.find("evidence").stream()
                .flatMap(list -> list.list().stream())
                .map(item -> item.as(Evidence::named))
                .toList();
        return new Preset(name, stages, evidence);
    }

    private static Stage stage(Node node, Path folder, boolean anyHardware) {
        Suite suite = node.get("suite").as(Options::suiteNamed);
        return new Stage(
                node.find("name").map(name -> name.as(Stage::checkedName)).orElse(suite.label()),
                suite,
                node.find("data")
                        .map(data -> data.as(text -> Location.in(folder, text)))
                        .orElse(new Location(null, "")),
                node.find("human_speech")
                        .map(clips -> folder.resolve(clips.as(Location::parse)))
                        .orElse(null),
                Options.read(node),
                node.find("metrics").map(list -> metrics(list, anyHardware)).orElse(List.of()),
                Stage.readEvidence(node, suite),
                anyHardware);
    }

    private static List<Metric> metrics(Node list, boolean anyHardware) {
        List<Metric> metrics = new ArrayList<>();
        for (Node item : list.list()) {
            Metric metric = item.as(Rules::named);
            if (anyHardware && Rules.isSpeed(metric)) {
                throw item.wrong(metric.key() + " depends on the hardware, so any_hardware cannot be true");
            }
            metrics.add(metric);
        }
        if (metrics.isEmpty()) {
            throw list.wrong("metrics is empty; leave it out to gate the suite's usual ones");
        }
        return metrics;
    }
}
