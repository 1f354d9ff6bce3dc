package dev.antiphon.eval.data;

import dev.antiphon.eval.data.MediaFiles.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recordings of speech, listed in a table or found in a folder. */
final class Clips {
    private static final List<String> TABLES = List.of("transcripts.tsv", "transcripts.csv");
    private static final Pattern AUDIO_NAME = Pattern.compile("(?i).*\\.(wav|flac|mp3|ogg|opus|m4a)");

    private Clips() {}

    static Optional<Path> tableIn(Path folder) {
        List<Path> files = filesIn(folder);
        return TABLES.stream()
                .flatMap(name -> files.stream().filter(file -> Inputs.name(file).equalsIgnoreCase(name)))
                .findFirst();
    }

    static Stream<Row> rows(Path file, boolean needsText) {
        List<String> lines = Inputs.text(file).lines().toList();
        Table table = Table.find(file, lines, "file").orElseThrow(() -> Table.noHeader(file, lines, "file"));
        if (needsText && !table.columns().contains("text")) {
            throw Inputs.fault(
                    file,
                    "line " + (table.start() + 1),
                    "the header names no column 'text', only " + String.join(", ", table.columns()));
        }
        return table.rows();
    }

    /** Rows such as a table would have for them. */
    static Stream<Row> rowsFor(List<Path> recordings) {
        return recordings.stream().map(file -> new Row(file, "the recording", Map.of("file", Inputs.name(file))));
    }

    static List<Path> recordingsIn(Path folder) {
        return filesIn(folder).stream().filter(Clips::isRecording).toList();
    }

    static boolean isAudioName(String name) {
        return AUDIO_NAME.matcher(name).matches();
    }

    /** A name is enough, so that a damaged recording is refused and not passed over. */
    static boolean isRecording(Path file) {
        try {
            return isAudioName(Inputs.name(file))
                    || MediaFiles.as(Kind.AUDIO, file).isPresent();
        } catch (IOException e) {
            throw Inputs.unreadable(file, e);
        }
    }

    static Clip parse(Row row) {
        String name = row.required("file");
        return new Clip(row.text("id", id(name)), MediaFiles.named(row, name, Kind.AUDIO), row.text("text"));
    }

    /** Of an absolute path only the name is kept, since ids go into results. */
    static String id(String path) {
        return path.replace('\\', '/').replaceFirst("^(\\./)+|^([A-Za-z]:)?/(.*/)?", "");
    }

    private static List<Path> filesIn(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file ->
                            Files.isRegularFile(file) && !Inputs.name(file).startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw Inputs.unreadable(folder, e);
        }
    }
}
