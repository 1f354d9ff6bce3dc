package dev.antiphon.eval.bench;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.report.SweepColumn;
import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sweep;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two sweeps side by side.
 *
 * @param differences of their settings, data and servers, by name
 * @param points every load that either has, from the least
 */
public record Comparison(
        int schemaVersion, String kind, Side a, Side b, Map<String, Difference> differences, List<Row> points) {
    private static final int SCHEMA_VERSION = 1;
    private static final int LONGEST_VALUE = 60;

    record Side(
            String id,
            boolean completed,
            boolean passed,
            @Nullable Double largestLoad,
            @Nullable Double strictAccuracy,
            @Nullable Double flexibleAccuracy) {
        static Side of(Sweep sweep) {
            Sweep.Accuracy accuracy = sweep.accuracy();
            return new Side(
                    sweep.id(),
                    sweep.completed(),
                    sweep.passed(),
                    sweep.largestLoad(),
                    accuracy == null ? null : accuracy.strict(),
                    accuracy == null ? null : accuracy.flexible());
        }

        String describe() {
            return id
                    + (passed ? ", passed" : completed ? ", did not pass" : ", did not finish")
                    + (largestLoad == null ? "" : ", largest load within its limits " + SweepPlan.plain(largestLoad))
                    + (strictAccuracy == null
                            ? ""
                            : String.format(
                                    Locale.ROOT,
                                    ", accuracy %.4f strict and %.4f flexible",
                                    strictAccuracy,
                                    flexibleAccuracy));
        }
    }

    record Difference(@Nullable String a, @Nullable String b) {}

    /** @param figures by {@link SweepColumn#key} */
    record Row(double load, Map<String, Figure> figures) {}

    /** @param ratio b over a; null unless both are finite and a is not 0 */
    record Figure(
            @Nullable Double a,
            @Nullable Double b,
            @Nullable Double ratio) {}

    public static Comparison of(Sweep a, Sweep b) {
        if (!a.kind().equals(b.kind())) {
            throw new UsageException("a sweep of " + a.kind() + " cannot be compared with one of " + b.kind());
        }
        if (a.isOpenLoop() != b.isOpenLoop()) {
            throw new UsageException("a sweep of rates cannot be compared with one of concurrencies");
        }
        List<Row> rows = new ArrayList<>();
        for (double load : loads(a, b)) {
            Map<String, Figure> figures = new LinkedHashMap<>();
            for (SweepColumn column : columns(a, b)) {
                Double first = finite(value(column, a, load));
                Double second = finite(value(column, b, load));
                figures.put(column.key(), new Figure(first, second, ratio(first, second)));
            }
            rows.add(new Row(load, figures));
        }
        return new Comparison(SCHEMA_VERSION, a.kind(), Side.of(a), Side.of(b), differences(a, b), rows);
    }

    public static String text(Sweep a, Sweep b) {
        Comparison both = of(a, b);
        StringBuilder text = new StringBuilder("A: " + both.a.describe() + "\nB: " + both.b.describe() + "\n");
        both.differences.forEach((name, values) ->
                text.append("Differs, " + name + ": " + shown(values.a) + " in A, " + shown(values.b) + " in B\n"));
        for (double load : loads(a, b)) {
            String name = (a.isOpenLoop() ? "Rate " : "Concurrency ") + SweepPlan.plain(load);
            text.append("%n%-42s %10s %10s %8s%n".formatted(name, "A", "B", "B/A"));
            for (SweepColumn column : columns(a, b)) {
                Double first = value(column, a, load);
                Double second = value(column, b, load);
                Double ratio = ratio(finite(first), finite(second));
                text.append("  %-40s %10s %10s %8s%n"
                        .formatted(
                                column.title(),
                                column.format(first),
                                column.format(second),
                                ratio == null ? "-" : String.format(Locale.ROOT, "%.2f", ratio)));
            }
        }
        return text.toString();
    }

    private static Map<String, Difference> differences(Sweep a, Sweep b) {
        Map<String, String> first = Conditions.of(a);
        Map<String, String> second = Conditions.of(b);
        var names = new TreeSet<>(first.keySet());
        names.addAll(second.keySet());
        names.removeIf(name -> Objects.equals(first.get(name), second.get(name)));
        Map<String, Difference> differences = new LinkedHashMap<>();
        names.forEach(name -> differences.put(name, new Difference(first.get(name), second.get(name))));
        return differences;
    }

    private static List<Point> points(Sweep a, Sweep b) {
        return Stream.concat(a.points().stream(), b.points().stream()).toList();
    }

    private static List<Double> loads(Sweep a, Sweep b) {
        return points(a, b).stream().map(Point::load).distinct().sorted().toList();
    }

    private static List<SweepColumn> columns(Sweep a, Sweep b) {
        return SweepColumn.having(points(a, b));
    }

    private static @Nullable Double value(SweepColumn column, Sweep sweep, double load) {
        return sweep.points().stream()
                .filter(point -> point.load() == load)
                .findFirst()
                .map(column::of)
                .orElse(null);
    }

    private static @Nullable Double finite(@Nullable Double value) {
        return value == null || value.isInfinite() ? null : value;
    }

    private static @Nullable Double ratio(@Nullable Double a, @Nullable Double b) {
        return a == null || b == null || a == 0 ? null : b / a;
    }

    private static String shown(@Nullable String value) {
        return value == null
                ? "not set"
                : value.length() <= LONGEST_VALUE ? value : value.substring(0, LONGEST_VALUE - 3) + "...";
    }
}
