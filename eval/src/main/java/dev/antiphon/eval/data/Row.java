package dev.antiphon.eval.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.eval.UsageException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * One record of a table, a JSONL file or a Parquet file.
 *
 * @param place such as {@code line 3}
 * @param cells by {@link #key}: a string, bytes or a list of strings. A struct's fields are named as in {@code
 *     audio.bytes}, and a null is an empty string
 */
record Row(Path file, String place, Map<String, Object> cells) {
    private static final Pattern MARGINS = Pattern.compile("^[\\s\\h\\u200b]+|(?<![\\s\\h\\u200b])[\\s\\h\\u200b]+\\z");
    private static final Pattern GAPS = Pattern.compile("[\\s\\h_-]+");

    /** The name of a column, whatever its case and spacing. */
    static String key(String heading) {
        return GAPS.matcher(trim(heading)).replaceAll("_").toLowerCase(Locale.ROOT);
    }

    /** Spreadsheets and web pages pad with spaces that {@link String#strip} keeps. */
    static String trim(String cell) {
        return MARGINS.matcher(cell).replaceAll("");
    }

    /** Empty if it is null or absent. */
    String text(String column) {
        return switch (cells.get(column)) {
            case null -> "";
            case String text -> tidy(text);
            case byte[] bytes -> tidy(new String(bytes, UTF_8));
            default -> throw fault(column + " is a list, not text");
        };
    }

    String text(String column, String otherwise) {
        String text = text(column);
        return text.isEmpty() ? otherwise : text;
    }

    String required(String column) {
        String text = text(column);
        if (text.isEmpty()) {
            throw missing(column);
        }
        return text;
    }

    /** A list, or a string that holds one as Python writes it. Empty if it is null or absent. */
    List<String> list(String column) {
        if (cells.get(column) instanceof List<?> list) {
            return list.stream().map(value -> tidy(value.toString())).toList();
        }
        String text = text(column, "[]");
        return PythonList.parse(text)
                .orElseThrow(() -> fault(column + " is not a list such as ['one', 'two']: " + Inputs.quote(text)))
                .stream()
                .map(Row::tidy)
                .toList();
    }

    boolean has(String column) {
        return cells.keySet().stream().anyMatch(key -> key.equals(column) || key.startsWith(column + "."));
    }

    UsageException missing(String column) {
        List<String> columns = cells.keySet().stream()
                .map(key -> key.replaceFirst("\\..*", ""))
                .distinct()
                .toList();
        return fault(
                has(column) ? column + " is empty" : "there is no " + column + ", only " + String.join(", ", columns));
    }

    UsageException fault(String cause) {
        return Inputs.fault(file, place, cause);
    }

    private static String tidy(String text) {
        return Normalizer.normalize(trim(Inputs.visible(text)).replace("\r\n", "\n"), Normalizer.Form.NFC);
    }
}
