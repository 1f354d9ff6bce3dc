package dev.antiphon.eval.gate;

import dev.antiphon.eval.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the command line says of the stages to run.
 *
 * @param preset a built-in's name or a file; null for the stages of the thresholds file
 * @param data each a {@code PATH} or a {@code STAGE=PATH}
 * @param stages empty for all
 * @param evidence demanded beside the preset's
 */
public record Selection(
        @Nullable String preset,
        List<String> data,
        List<String> stages,
        @Nullable Integer limit,
        List<String> evidence,
        boolean anyHardware) {
    private static final String EVERY_STAGE = "";

    /** All the stages that there are to choose from. One without data of its own has it where it was last time. */
    Preset offered(Thresholds thresholds) {
        if (preset == null) {
            if (thresholds.entries().isEmpty()) {
                throw new UsageException("there are no thresholds in " + thresholds.file() + " yet; make them with"
                        + " 'calibrate --preset FILE', or one of the presets " + String.join(", ", Preset.BUILT_IN));
            }
            return thresholds.asPreset();
        }
        Preset named = Preset.named(preset);
        List<Stage> located = named.stages().stream()
                .map(stage -> thresholds
                        .of(stage)
                        .filter(_ -> stage.data().name().isEmpty())
                        .map(old -> stage.with(old.stage().data(), stage.options(), stage.anyHardware()))
                        .orElse(stage))
                .toList();
        return new Preset(named.name(), located, named.evidence());
    }

    /** The stages to run, in the preset's order. */
    Preset from(Preset whole) {
        if (limit != null && limit < 1) {
            throw new UsageException("--limit must be at least 1");
        }
        List<String> known = whole.stages().stream().map(Stage::name).toList();
        stages.forEach(name -> requireKnown(name, known));
        List<Evidence> demands = Stream.concat(
                        whole.evidence().stream(), evidence.stream().map(Evidence::named))
                .distinct()
                .toList();
        List<Stage> chosen = whole.stages().stream()
                .filter(stage -> stages.isEmpty() || stages.contains(stage.name()))
                .toList();
        Map<String, Path> paths = paths(known);
        return new Preset(
                whole.name(),
                chosen.stream()
                        .map(stage -> stage.demanding(demands)
                                .with(
                                        locate(stage, paths, chosen.size() == 1),
                                        stage.options().limitedTo(limit),
                                        anyHardware || stage.anyHardware()))
                        .toList(),
                demands);
    }

    private static Location locate(Stage stage, Map<String, Path> paths, boolean alone) {
        Path own = paths.get(stage.name());
        Path common = paths.get(EVERY_STAGE);
        if (own != null) {
            return Location.of(own);
        }
        return common == null ? stage.data() : stage.data().movedTo(common, alone);
    }

    private Map<String, Path> paths(List<String> known) {
        Map<String, Path> paths = new HashMap<>();
        for (String given : data) {
            // A path may have an equals sign of its own, as Parquet's partitions do.
            boolean ofOneStage = given.matches("(?s)[^=/]+=.+") && !Files.exists(Location.parse(given));
            String stage = ofOneStage ? requireKnown(given.substring(0, given.indexOf('=')), known) : EVERY_STAGE;
            Path path = Location.parse(ofOneStage ? given.substring(stage.length() + 1) : given);
            if (paths.put(stage, path) != null) {
                throw new UsageException("--data is given twice for " + (ofOneStage ? stage : "all stages"));
            }
        }
        return paths;
    }

    private static String requireKnown(String stage, List<String> known) {
        if (!known.contains(stage)) {
            throw new UsageException("there is no stage '" + stage + "'; the stages are " + String.join(", ", known));
        }
        return stage;
    }
}
