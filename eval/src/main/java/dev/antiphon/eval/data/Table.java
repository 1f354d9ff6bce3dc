package dev.antiphon.eval.data;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.data.Delimited.Line;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A CSV or TSV file as people save it. Its header is the first line that names a wanted column, and shows the
 * delimiter.
 *
 * @param start the header's index in the lines
 * @param columns by {@link Row#key}, up to the last that has a name
 */
record Table(Path file, List<String> lines, int start, char delimiter, List<String> columns) {
    private static final Set<String> EXTENSIONS = Set.of("csv", "tsv", "tab");
    private static final List<String> READ_COLUMNS = List.of("id", "file", "text", "spoken");
    private static final Pattern EXCEL_DELIMITER = Pattern.compile("(?i)\"?sep=([^\"])\"?[,;\t]*");
    private static final String DELIMITERS = "\t,;|";
    private static final int MOST_TITLE_LINES = 30;

    static boolean isNamedAsOne(Path file) {
        return EXTENSIONS.contains(Inputs.extension(file));
    }

    static Optional<Table> find(Path file, List<String> lines, String column) {
        Matcher excel = EXCEL_DELIMITER.matcher(lines.isEmpty() ? "" : lines.getFirst());
        String delimiters = (excel.matches() ? excel.group(1) : "") + DELIMITERS;
        List<Table> found = IntStream.range(0, Math.min(lines.size(), MOST_TITLE_LINES + 1))
                .boxed()
                .flatMap(start -> delimiters.chars().mapToObj(delimiter -> at(file, lines, start, (char) delimiter)))
                .filter(table -> table.columns.contains(column))
                .toList();
        // A title may have the word too, but hardly a second column's name beside it.
        return found.stream()
                .filter(table ->
                        READ_COLUMNS.stream().filter(table.columns::contains).count() > 1)
                .findFirst()
                .or(() -> found.stream().findFirst());
    }

    static UsageException noHeader(Path file, List<String> lines, String column) {
        return Delimited.bare(lines, 1, '\n').lines().stream()
                .map(line -> Map.entry(line.number(), line.cells().getFirst()))
                .filter(line -> !EXCEL_DELIMITER.matcher(line.getValue()).matches())
                .findFirst()
                .map(line -> Inputs.fault(
                        file,
                        "line " + line.getKey(),
                        "no header names a column '" + column + "'; the table begins "
                                + Inputs.quote(line.getValue().replace('\t', ' '))))
                .orElseGet(() -> new UsageException(file + " is empty"));
    }

    /** A row is checked when it is reached, so that a fault beyond a limit does not matter. */
    Stream<Row> rows() {
        for (String column : READ_COLUMNS) {
            if (columns.indexOf(column) != columns.lastIndexOf(column)) {
                throw fault(start + 1, "two columns are named " + column);
            }
        }
        Delimited cells = split();
        Stream<Row> broken = Stream.of(cells.brokenAt())
                .filter(line -> line > 0)
                .map(line -> {
                    throw fault(
                            line, "a cell that begins with a quote mark must end with one, and double those inside it");
                });
        // Files that were joined have their header more than once.
        return Stream.concat(
                cells.lines().stream()
                        .filter(line -> !keys(line).equals(columns))
                        .map(this::row),
                broken);
    }

    private Delimited split() {
        List<String> body = lines.subList(start, lines.size());
        if (delimiter != '\t') {
            return Delimited.quoted(body, start + 1, delimiter);
        }
        // A lone column is found with a tab, so that the commas in it are text.
        if (columns.size() == 1 && Inputs.extension(file).equals("csv")) {
            Delimited quoted = Delimited.quoted(body, start + 1, delimiter);
            if (quoted.brokenAt() == 0) {
                return quoted;
            }
        }
        return Delimited.bareOrQuoted(body, start + 1, delimiter);
    }

    private Row row(Line line) {
        boolean tooMany = line.width() > columns.size();
        if (tooMany || line.cells().size() < columns.size()) {
            int found = tooMany ? line.width() : line.cells().size();
            String advice =
                    tooMany && delimiter != '\t' ? "; put quotes round a cell that has a '" + delimiter + "'" : "";
            throw fault(
                    line.number(),
                    "the row has " + found + (found == 1 ? " cell" : " cells") + " and the header " + columns.size()
                            + advice);
        }
        Map<String, Object> cells = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            cells.put(columns.get(i), line.cells().get(i));
        }
        return new Row(file, "line " + line.number(), cells);
    }

    private UsageException fault(int line, String cause) {
        return Inputs.fault(file, "line " + line, cause);
    }

    private static Table at(Path file, List<String> lines, int start, char delimiter) {
        List<Line> header =
                Delimited.quoted(lines.subList(start, start + 1), 1, delimiter).lines();
        return new Table(file, lines, start, delimiter, header.isEmpty() ? List.of() : keys(header.getFirst()));
    }

    private static List<String> keys(Line line) {
        return line.cells().stream().limit(line.width()).map(Row::key).toList();
    }
}
