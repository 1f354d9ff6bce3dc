package dev.antiphon.talker.reading;

import dev.antiphon.text.PlainText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A pronunciation dictionary as an editor or a spreadsheet saves it: two columns, or a JSON object. */
public final class LexiconFile {
    /** Where several divide as many lines, the first of them counts. */
    private static final List<String> SEPARATORS = List.of("\t", "=>", "->", "=", ";", "|", ",", ":");

    /** With a spreadsheet's note of its separator, and the fence around text copied from a chat. */
    private static final Pattern COMMENT = Pattern.compile("#(?:[ #\\t].*)?|// .*|sep=.|```\\w*");

    private static final Pattern WRITTEN_HEADING =
            Pattern.compile("(?i)(?:word|term|text|written|phrase|grapheme|from|key)s?");
    private static final Pattern SPOKEN_HEADING = Pattern.compile(
            "(?i)(?:pronunciation|pronounced|say|said|spoken|reading|sounds.like|alias|replacement|to|value)s?(?:.as)?");

    private final Path file;
    private final Map<String, String> entries = new HashMap<>();

    private LexiconFile(Path file) {
        this.file = file;
    }

    /** Throws IllegalArgumentException, naming the file and the line, for what it cannot be sure of. */
    public static Map<String, String> read(Path file) {
        LexiconFile reader = new LexiconFile(file);
        List<String> lines = reader.text()
                .lines()
                .map(line -> COMMENT.matcher(line.strip()).matches() ? "" : line)
                .toList();
        String text = String.join("\n", lines);
        if (text.stripLeading().startsWith("{")) {
            reader.readJson(text);
        } else {
            reader.readColumns(lines);
        }
        return reader.entries;
    }

    private String text() {
        try {
            return PlainText.read(Files.readAllBytes(file)).orElseThrow(() -> error("", "it " + PlainText.REFUSAL));
        } catch (NoSuchFileException e) {
            throw error("", "there is no such file");
        } catch (IOException e) {
            throw error("", "it cannot be read: " + e.getMessage());
        }
    }

    private void readJson(String text) {
        try {
            JsonNode object = JsonMapper.builder()
                    .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                    .build()
                    .readTree(text);
            object.forEachEntry((written, spoken) -> {
                if (!spoken.isString()) {
                    throw error("", "the pronunciation of '" + written + "' must be a string");
                }
                add("", written, spoken.asString());
            });
        } catch (JacksonException e) {
            throw error(", line " + e.getLocation().getLineNr(), "it is not valid JSON: " + e.getOriginalMessage());
        }
    }

    /** A header says which two columns count, and the lines above it are a title. Without one the first two do. */
    private void readColumns(List<String> lines) {
        String separator = SEPARATORS.stream()
                .max(Comparator.comparingLong(candidate -> lines.stream()
                        .filter(line -> line.strip().contains(candidate))
                        .count()))
                .orElseThrow();
        List<List<String>> rows =
                lines.stream().map(line -> cells(line, separator)).toList();
        List<String> header = rows.stream()
                .filter(cells -> column(cells, WRITTEN_HEADING) >= 0 && column(cells, SPOKEN_HEADING) >= 0)
                .findFirst()
                .filter(cells -> rows.stream()
                        .filter(row -> row.size() > 1)
                        .findFirst()
                        .orElseThrow()
                        .equals(cells))
                .orElse(List.of());
        int written = header.isEmpty() ? 0 : column(header, WRITTEN_HEADING);
        int spoken = header.isEmpty() ? 1 : column(header, SPOKEN_HEADING);
        for (int i = header.isEmpty() ? 0 : rows.indexOf(header) + 1; i < rows.size(); i++) {
            List<String> cells = rows.get(i);
            String place = ", line " + (i + 1);
            if (cells.isEmpty() || cells.equals(header)) {
                continue;
            }
            if (cells.size() <= Math.max(written, spoken)) {
                throw error(
                        place,
                        "'" + cells.getFirst() + "' has no pronunciation; write a word, then "
                                + (separator.equals("\t") ? "a tab" : "'" + separator + "'")
                                + ", then how to say it, or begin the line with '# '");
            }
            if (cells.size() > 2 && header.isEmpty() && separator.equals(",")) {
                throw error(
                        place, "it has more than two columns; put quotes around a pronunciation that holds a comma");
            }
            add(place, cells.get(written), cells.get(spoken));
        }
    }

    private static int column(List<String> cells, Pattern heading) {
        return IntStream.range(0, cells.size())
                .filter(i -> heading.matcher(cells.get(i)).matches())
                .findFirst()
                .orElse(-1);
    }

    /** Without their quotes, and without the empty cells at each end. */
    private static List<String> cells(String line, String separator) {
        String next = "(?:" + Pattern.quote(separator) + "|$)";
        Matcher cell =
                Pattern.compile(" *(?:\"((?:[^\"]|\"\")*+)\" *|(.*?))" + next).matcher(line);
        List<String> cells = new ArrayList<>();
        while (cell.find()) {
            String text = cell.group(1) == null ? cell.group(2) : cell.group(1).replace("\"\"", "\"");
            cells.add(text.replace('\u00a0', ' ').strip());
        }
        while (!cells.isEmpty() && cells.getLast().isEmpty()) {
            cells.removeLast();
        }
        return cells.stream().dropWhile(String::isEmpty).toList();
    }

    private void add(String place, String written, String spoken) {
        try {
            Lexicon.check(written, spoken);
        } catch (IllegalArgumentException e) {
            throw error(place, String.valueOf(e.getMessage()));
        }
        String earlier = entries.put(written, spoken);
        if (earlier != null && !earlier.equals(spoken)) {
            throw error(place, "'" + written + "' is given as both '" + earlier + "' and '" + spoken + "'; keep one");
        }
    }

    private IllegalArgumentException error(String place, String cause) {
        return new IllegalArgumentException("the pronunciations in " + file + place + ": " + cause);
    }
}
