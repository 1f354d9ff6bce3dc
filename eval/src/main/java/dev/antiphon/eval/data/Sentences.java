package dev.antiphon.eval.data;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.data.Delimited.Line;
import dev.antiphon.eval.data.MediaFiles.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Texts to be spoken: Seed-TTS's list, a table, or plain lines. */
final class Sentences {
    static final String SEED_LIST = "meta.lst";

    /** No header gives this key, since it has a capital. */
    private static final String PROMPT_FILE = "Prompt";

    /** It begins with an id, or is names with no space after the delimiter between them, which prose would have. */
    private static final Pattern HEADER =
            Pattern.compile("(?i)\"?(?:id\"?\\s*|[a-z_][\\w ]*\"?(?=[,;|]\"?[a-z_][\\w ,;|\"]*$))([,;|]).*");

    private static final int MOST_LINES_TO_HEADER = 5;

    private Sentences() {}

    static Path fileIn(Path folder) {
        if (Files.exists(folder.resolve(SEED_LIST))) {
            return folder.resolve(SEED_LIST);
        }
        List<Path> lists = Shards.below(folder, file -> file.endsWith(SEED_LIST));
        throw new UsageException(folder + " has no " + SEED_LIST + "; name a file of sentences"
                + (lists.isEmpty() ? "" : ", such as " + folder.resolve(lists.getFirst())));
    }

    static Stream<Row> rows(Path file) {
        List<String> lines = Inputs.text(file).lines().toList();
        List<Line> fields = Delimited.bare(lines, 1, '|').lines();
        Optional<Table> table = Table.find(file, lines, "text").filter(Sentences::isNotProse);
        if (table.isPresent()) {
            return table.get().rows();
        }
        if (fields.stream().anyMatch(Sentences::namesPrompt)
                || (Inputs.extension(file).equals("lst") && lines.stream().anyMatch(line -> line.contains("|")))) {
            return fields.stream().map(line -> seedRow(file, line));
        }
        List<Line> plain = Delimited.bare(lines, 1, '\n').lines();
        if (Table.isNamedAsOne(file)
                || looksLikeTable(
                        plain.stream().map(line -> line.cells().getFirst()).toList())) {
            throw Table.noHeader(file, lines, "text");
        }
        return plain.stream()
                .map(line -> new Row(
                        file,
                        "line " + line.number(),
                        Map.of("text", line.cells().getFirst())));
    }

    static Sentence parse(Row row, String position) {
        String spoken = row.text("spoken");
        String prompt = row.text(PROMPT_FILE);
        return new Sentence(
                row.text("id", position),
                row.required("text"),
                spoken.isEmpty() ? null : spoken,
                prompt.isEmpty() || MediaFiles.find(row, prompt).isEmpty()
                        ? null
                        : new Clip(
                                Clips.id(prompt), MediaFiles.named(row, prompt, Kind.AUDIO), row.text("prompt_text")));
    }

    /** "Call, text, or write" is not a header, and nor is the word alone in a list of words. */
    private static boolean isNotProse(Table table) {
        if (Table.isNamedAsOne(table.file())
                || table.columns().contains("id")
                || table.columns().contains("spoken")) {
            return true;
        }
        return table.columns().size() == 1
                ? table.lines().subList(0, table.start()).stream().allMatch(String::isBlank)
                : !table.lines().get(table.start()).contains(table.delimiter() + " ");
    }

    private static boolean looksLikeTable(List<String> lines) {
        String delimiter = lines.stream()
                .limit(MOST_LINES_TO_HEADER)
                .map(HEADER::matcher)
                .filter(Matcher::matches)
                .map(header -> header.group(1))
                .findFirst()
                .orElse("\t");
        long rows = lines.stream().filter(line -> line.contains(delimiter)).count();
        return rows > 1 && 2 * rows > lines.size();
    }

    private static boolean namesPrompt(Line line) {
        return line.width() > 2 && Clips.isAudioName(line.cells().get(2));
    }

    /** A fifth field is the human recording of the target text. */
    private static Row seedRow(Path file, Line line) {
        List<String> fields = line.cells();
        String place = "line " + line.number();
        if (fields.size() < 4 || line.width() > 5 || (line.width() == 5 && !Clips.isAudioName(fields.get(4)))) {
            throw Inputs.fault(
                    file,
                    place,
                    "the line must be id|prompt text|prompt WAV|text, and then at most a WAV, but it has "
                            + fields.size() + (fields.size() == 1 ? " field" : " fields"));
        }
        if (!fields.get(2).isEmpty() && !namesPrompt(line)) {
            throw Inputs.fault(
                    file, place, "the third field must name the prompt's WAV, but is " + Inputs.quote(fields.get(2)));
        }
        return new Row(
                file,
                place,
                Map.of(
                        "id",
                        fields.get(0),
                        "prompt_text",
                        fields.get(1),
                        PROMPT_FILE,
                        fields.get(2),
                        "text",
                        fields.get(3)));
    }
}
