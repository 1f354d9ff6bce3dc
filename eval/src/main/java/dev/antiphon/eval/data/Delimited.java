package dev.antiphon.eval.data;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * Text split into cells, without its blank rows.
 *
 * @param brokenAt the line of the row whose quotes could not be read, where the rows stop; 0 if there is none
 */
record Delimited(List<Line> lines, int brokenAt) {
    /** Why a writer that quotes only where it must would quote a cell. */
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\n\t]");

    /** @param number in the file, from 1 */
    record Line(int number, List<String> cells) {
        /** Without the empty cells at its end. */
        int width() {
            int width = cells.size();
            while (width > 0 && cells.get(width - 1).isEmpty()) {
                width--;
            }
            return width;
        }
    }

    /** A quote mark is a character like any other. */
    static Delimited bare(List<String> lines, int firstNumber, char delimiter) {
        Pattern split = Pattern.compile(Pattern.quote(String.valueOf(delimiter)));
        return new Delimited(
                IntStream.range(0, lines.size())
                        .mapToObj(i -> line(firstNumber + i, Arrays.asList(split.split(lines.get(i), -1))))
                        .filter(line -> line.width() > 0)
                        .toList(),
                0);
    }

    /** As in RFC 4180. */
    static Delimited quoted(List<String> lines, int firstNumber, char delimiter) {
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .get();
        List<Line> read = new ArrayList<>();
        int number = firstNumber;
        try (CSVParser parser = CSVParser.parse(String.join("\n", lines), format)) {
            for (CSVRecord record : parser) {
                read.add(line(number, record.toList()));
                number = firstNumber + (int) parser.getCurrentLineNumber();
            }
            number = 0;
        } catch (IOException | UncheckedIOException _) {
            // The number says where.
        }
        return new Delimited(read.stream().filter(line -> line.width() > 0).toList(), number);
    }

    /**
     * For tabs, where a data set leaves its quote marks bare and a spreadsheet quotes its cells. The text is taken as
     * quoted only if a spreadsheet could have written all of it. The first line is the header.
     */
    static Delimited bareOrQuoted(List<String> lines, int firstNumber, char delimiter) {
        Delimited bare = bare(lines, firstNumber, delimiter);
        Delimited quoted = quoted(lines, firstNumber, delimiter);
        if (!bare.lines.getFirst().equals(quoted.lines.getFirst())) {
            return quoted;
        }
        if (quoted.brokenAt > 0) {
            return bare;
        }
        int width = bare.lines.getFirst().width();
        if (!bare.lines.stream().allMatch(line -> line.cells.size() >= width && line.width() <= width)) {
            return quoted;
        }
        if (bare.lines.size() != quoted.lines.size()) {
            // Every line is a whole row, so a quote that seems to span lines would swallow some.
            return width > 1 && quoted.spansLines() ? bare : quoted;
        }
        List<String> before = bare.cells();
        List<String> after = quoted.cells();
        boolean bySpreadsheet = before.size() != after.size()
                || IntStream.range(0, before.size()).allMatch(i -> isWrittenAs(after.get(i), before.get(i)));
        return bySpreadsheet ? quoted : bare;
    }

    private static boolean isWrittenAs(String cell, String written) {
        return cell.equals(written)
                ? !cell.contains("\"")
                : NEEDS_QUOTES.matcher(cell).find() || !written.equals('"' + cell + '"');
    }

    private boolean spansLines() {
        return cells().stream().anyMatch(cell -> cell.contains("\n"));
    }

    private List<String> cells() {
        return lines.stream().flatMap(line -> line.cells.stream()).toList();
    }

    private static Line line(int number, List<String> cells) {
        return new Line(number, cells.stream().map(Row::trim).toList());
    }
}
