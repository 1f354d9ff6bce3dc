package dev.antiphon.eval.report;

import dev.antiphon.eval.Places;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Builds a Markdown page out of plain text, none of which can become markup, HTML or a link. */
public final class Markdown {
    /**
     * An underscore inside a word means nothing. The dot of {@code www.} and the colon of {@code ://} begin links, and
     * a sign or a number's dot at the start begins a list.
     */
    private static final Pattern SPECIAL =
            Pattern.compile("[\\\\`*\\[\\]|~#$!@]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])"
                    + "|(?<=(?i:www))\\.|:(?=//)|^[-+=]|(?<=^\\d{1,9})[.)](?= |$)");

    private final StringBuilder page = new StringBuilder();

    public static String escape(String text) {
        String line = Places.withoutHome(text)
                .replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ")
                .strip();
        return SPECIAL.matcher(line)
                .replaceAll("\\\\$0")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }

    public void heading(int level, String text) {
        block("#".repeat(level) + " " + escape(text));
    }

    public void paragraph(String text) {
        block(escape(text));
    }

    public void list(List<String> items) {
        block(items.stream().map(item -> "- " + escape(item)).collect(Collectors.joining("\n")));
    }

    public void table(List<String> header, List<List<String>> rows) {
        block(row(header) + "\n|" + String.join("|", Collections.nCopies(header.size(), "---")) + "|"
                + rows.stream().map(cells -> "\n" + row(cells)).collect(Collectors.joining()));
    }

    private static String row(List<String> cells) {
        return cells.stream().map(Markdown::escape).collect(Collectors.joining(" | ", "| ", " |"));
    }

    private void block(String markup) {
        page.append(page.isEmpty() ? "" : "\n").append(markup).append('\n');
    }

    @Override
    public String toString() {
        return page.toString();
    }
}
