package dev.antiphon.eval.gate;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Result;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;

/** The runs of a calibration, each in {@code repeat-N/STAGE}. One counts once its {@code counted.json} is there. */
record Repeats(Path folder) {
    private static final int VERSION = 1;
    private static final String PREFIX = "repeat-";
    private static final String COUNTED = "counted.json";

    /** @param facts see {@link Facts#ofRepeat} */
    record Counted(
            int version,
            Map<String, String> facts,
            int samples,
            Map<String, Double> totals,
            Map<String, Map<String, Long>> counters) {}

    /** @param repeat from 1 */
    Path folderOf(Stage stage, int repeat) {
        return folder.resolve(PREFIX + repeat).resolve(stage.name());
    }

    Counted count(Stage stage, int repeat, Map<String, String> facts, Result result) throws IOException {
        Counted counted = new Counted(VERSION, facts, result.samples().size(), result.totals(), result.counters());
        JsonFiles.write(folderOf(stage, repeat).resolve(COUNTED), counted);
        return counted;
    }

    /** By repeat. */
    SortedMap<Integer, Counted> counted(Stage stage) throws IOException {
        SortedMap<Integer, Counted> counted = new TreeMap<>();
        files(stage).forEach((repeat, file) -> counted.put(repeat, read(file)));
        return counted;
    }

    void forget(Stage stage) throws IOException {
        for (Path file : files(stage).values()) {
            Files.delete(file);
        }
    }

    private SortedMap<Integer, Path> files(Stage stage) throws IOException {
        SortedMap<Integer, Path> files = new TreeMap<>();
        try (DirectoryStream<Path> repeats = Files.newDirectoryStream(folder, PREFIX + "*")) {
            for (Path repeat : repeats) {
                String number = String.valueOf(repeat.getFileName()).substring(PREFIX.length());
                Path file = repeat.resolve(stage.name()).resolve(COUNTED);
                if (number.matches("[1-9]\\d{0,8}") && Files.exists(file)) {
                    files.put(Integer.parseInt(number), file);
                }
            }
        }
        return files;
    }

    private static Counted read(Path file) {
        try {
            Documents.json(file).ofVersion(VERSION);
            return JsonFiles.MAPPER
                    .readerFor(Counted.class)
                    .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
                    .readValue(file);
        } catch (UsageException e) {
            throw new UsageException(e.getMessage() + "; remove that file to run its repeat again");
        } catch (JacksonException _) {
            throw new UsageException(file + " is damaged; remove that file to run its repeat again");
        }
    }
}
