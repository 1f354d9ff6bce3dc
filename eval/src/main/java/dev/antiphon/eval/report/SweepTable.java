package dev.antiphon.eval.report;

import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sweep;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A sweep as text, a point at a time. */
public final class SweepTable {
    private static final int NARROWEST = 6;

    private final List<Point> points = new ArrayList<>();
    private List<SweepColumn> columns = List.of();

    /** Its row and its notes, after a heading if it is the first to have some figure. */
    public String add(Point point) {
        points.add(point);
        StringBuilder text = new StringBuilder();
        List<SweepColumn> needed = SweepColumn.having(points);
        if (!needed.equals(columns)) {
            columns = needed;
            text.append(line(point.rate() == null ? "conc" : "rate", column -> column.heading));
        }
        text.append(line(load(point.load()), column -> column.format(column.of(point))));
        notes(point).forEach(note -> text.append("       ! " + Text.visible(note) + "\n"));
        return text.toString();
    }

    /** What the sweep as a whole found, a sentence to an item. */
    public static List<String> findings(Sweep sweep) {
        List<String> findings = new ArrayList<>();
        if (sweep.largestLoad() != null) {
            findings.add("The largest %s within the limits is %s."
                    .formatted(sweep.isOpenLoop() ? "rate" : "concurrency", load(sweep.largestLoad())));
        }
        Sweep.Accuracy accuracy = sweep.accuracy();
        if (accuracy != null) {
            findings.add("Accuracy on %s is %s strict and %s flexible."
                    .formatted(
                            Text.count(accuracy.samples().size(), "problem"),
                            Text.percent(accuracy.strict()),
                            Text.percent(accuracy.flexible())));
        }
        if (sweep.points().stream().anyMatch(point -> point.requests().lost() > 0)) {
            findings.add("A refused or failed request ranks as infinitely slow; a figure that it decides reads inf.");
        }
        return findings;
    }

    static List<String> notes(Point point) {
        List<String> notes = new ArrayList<>(point.misses());
        Point.Power power = point.power();
        String problem = String.valueOf(power.problem());
        if (!power.valid() && power.sensor() != null && notes.stream().noneMatch(note -> note.endsWith(problem))) {
            notes.add("the power reading is not valid: " + problem);
        }
        if (point.client().fellBehind()) {
            notes.add("the client fell behind by up to "
                    + Text.number(point.client().lagMaxMs(), 0) + " ms, so these times are partly its own");
        }
        return notes;
    }

    static String load(double load) {
        return BigDecimal.valueOf(load).stripTrailingZeros().toPlainString();
    }

    private String line(String first, Function<SweepColumn, String> cell) {
        StringBuilder line = new StringBuilder("%5s".formatted(first));
        for (SweepColumn column : columns) {
            int width = Math.max(column.heading.contains("/") ? NARROWEST + 1 : NARROWEST, column.heading.length());
            line.append((" %" + width + "s").formatted(cell.apply(column)));
        }
        return line + "\n";
    }
}
