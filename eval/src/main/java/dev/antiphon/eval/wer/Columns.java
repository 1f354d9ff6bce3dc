package dev.antiphon.eval.wer;

import dev.antiphon.text.Alignment.Step;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.WCWidth;

/** An alignment as text: the reference, under it what was heard, and under each error S, D or I. */
final class Columns {
    /** In a terminal's cells, of which a Chinese character takes two. */
    private static final int WIDTH = 80;

    private static final String REFERENCE = "  REF";
    private static final String HEARD = "  HYP";

    private Columns() {}

    static List<String> of(List<Step> steps) {
        List<String> lines = new ArrayList<>();
        for (int start = 0, end = 0; start < steps.size(); start = end) {
            int used = REFERENCE.length() + 1 + width(steps.get(end++));
            while (end < steps.size() && used + 1 + width(steps.get(end)) <= WIDTH) {
                used += 1 + width(steps.get(end++));
            }
            lines.addAll(block(steps.subList(start, end)));
        }
        // The row of marks is blank where all match, and then only keeps blocks apart.
        if (!lines.isEmpty() && lines.getLast().isEmpty()) {
            lines.removeLast();
        }
        return lines;
    }

    private static List<String> block(List<Step> steps) {
        StringBuilder reference = new StringBuilder(REFERENCE);
        StringBuilder heard = new StringBuilder(HEARD);
        StringBuilder marks = new StringBuilder(" ".repeat(HEARD.length()));
        for (Step step : steps) {
            int width = width(step);
            reference.append(cell(step.reference().isEmpty() ? "*".repeat(width) : step.reference(), width));
            heard.append(cell(step.heard().isEmpty() ? "*".repeat(width) : step.heard(), width));
            marks.append(cell(mark(step), width));
        }
        return List.of(reference, heard, marks).stream()
                .map(line -> line.toString().stripTrailing())
                .toList();
    }

    private static String mark(Step step) {
        if (step.reference().equals(step.heard())) {
            return "";
        }
        return step.heard().isEmpty() ? "D" : step.reference().isEmpty() ? "I" : "S";
    }

    private static String cell(String word, int width) {
        return " " + word + " ".repeat(width - width(word));
    }

    private static int width(Step step) {
        return Math.max(1, Math.max(width(step.reference()), width(step.heard())));
    }

    private static int width(String word) {
        return word.codePoints().map(c -> Math.max(0, WCWidth.wcwidth(c))).sum();
    }
}
