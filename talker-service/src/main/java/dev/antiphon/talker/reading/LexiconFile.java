package dev.antiphon.talker.reading;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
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
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A pronunciation dictionary as an editor or a spreadsheet saves it: two columns, or a JSON object. */
public final class LexiconFile {
    /** Where several divide as many lines, the first of them counts. */
    private static final List<String> SEPARATORS = List.of("\t", "=>", "->", "=", ";", "|", ",", ":");

    private static final Pattern COMMENT = Pattern.compile("#(?:[ #\\t].*)?|sep=.");
    private static final Pattern HEADER = Pattern.compile(
            "(?i)(?:word|term|text|written|phrase|grapheme|from|key)s?"
                    + "\\n(?:pronunciation|pronounced|say|said|spoken|reading|sounds.like|alias|replacement|to|value)s?(?:.as)?");

    private final Path file;
    private final Map<String, String> entries = new HashMap<>();

    private LexiconFile(Path file) {
        this.file = file;
    }

    /** Throws IllegalArgumentException, naming the file and the line, for what it cannot be sure of. */
    public static Map<String, String> read(Path file) {
        LexiconFile reader = new LexiconFile(file);
        String text = reader.text();
        if (text.stripLeading().startsWith("{")) {
            reader.readJson(text);
        } else {
            reader.readColumns(text.lines().toList());
        }
        return reader.entries;
    }

    private String text() {
        try {
            return decode(Files.readAllBytes(file)).replace("\uFEFF", "").replace("\u001a", "");
        } catch (NoSuchFileException e) {
            throw error("", "there is no such file");
        } catch (IOException e) {
            throw error("", "it cannot be read: " + e.getMessage());
        }
    }

    private static String decode(byte[] bytes) {
        if (bytes.length >= 2 && (bytes[1] == 0 || (bytes[0] == (byte) 0xff && bytes[1] == (byte) 0xfe))) {
            return new String(bytes, StandardCharsets.UTF_16LE);
        }
        if (bytes.length >= 2 && (bytes[0] == 0 || (bytes[0] == (byte) 0xfe && bytes[1] == (byte) 0xff))) {
            return new String(bytes, StandardCharsets.UTF_16BE);
        }
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException notUtf8) {
            return new String(bytes, Charset.forName("windows-1252"));
        }
    }

    private void readJson(String text) {
        try {
            JsonNode object = JsonMapper.builder()
                    .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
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

    /** Columns after the second are notes. Lines above a header are its title. */
    private void readColumns(List<String> lines) {
        String separator = SEPARATORS.stream()
                .max(Comparator.comparingLong(candidate -> lines.stream()
                        .filter(line -> !isComment(line) && line.strip().contains(candidate))
                        .count()))
                .orElseThrow();
        List<List<String>> rows = lines.stream()
                .map(line -> isComment(line) ? List.<String>of() : cells(line, separator))
                .toList();
        int header = Stream.iterate(0, i -> i < rows.size(), i -> i + 1)
                .filter(i -> rows.get(i).size() > 1)
                .findFirst()
                .filter(i -> HEADER.matcher(String.join("\n", rows.get(i).subList(0, 2)))
                        .matches())
                .orElse(-1);
        for (int i = header + 1; i < rows.size(); i++) {
            List<String> cells = rows.get(i);
            String place = ", line " + (i + 1);
            if (cells.size() == 1) {
                throw error(
                        place,
                        "'" + cells.getFirst() + "' has no pronunciation; write a word, then "
                                + (separator.equals("\t") ? "a tab" : "'" + separator + "'")
                                + ", then how to say it, or begin the line with '# '");
            } else if (cells.size() > 2 && header < 0 && separator.equals(",")) {
                throw error(
                        place, "it has more than two columns; put quotes around a pronunciation that holds a comma");
            } else if (!cells.isEmpty()) {
                add(place, cells.get(0), cells.get(1));
            }
        }
    }

    private static boolean isComment(String line) {
        return COMMENT.matcher(line.strip()).matches();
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
