package dev.antiphon.eval.report;

import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sweep;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Writes the page of one sweep, or of two side by side. */
public final class SweepReport {
    /** What {@code sweep.mustache} shows. */
    record View(String heading, String kind, List<Part> parts, List<Curves> latency, List<Curves> energy) {}

    /**
     * What is said of one sweep.
     *
     * @param side its letter, where there are two
     */
    record Part(
            String side,
            String summary,
            boolean passed,
            String verdict,
            List<String> problems,
            List<String> findings,
            List<String> power,
            Row loads,
            List<Row> rows,
            List<String> notes,
            List<Facts> setup) {}

    record Row(String name, List<Cell> cells) {}

    record Cell(String text, boolean missed) {}

    private SweepReport() {}

    public static void write(Path file, Sweep sweep) throws IOException {
        write(file, "Benchmark", List.of(sweep), List.of(part("", sweep)));
    }

    public static void write(Path file, Sweep a, Sweep b) throws IOException {
        write(file, "Comparison", List.of(a, b), List.of(part("A", a), part("B", b)));
    }

    private static void write(Path file, String heading, List<Sweep> sweeps, List<Part> parts) throws IOException {
        String kind = sweeps.getFirst().kind();
        View view = new View(heading, kind, parts, SweepPlots.latency(sweeps), SweepPlots.energy(sweeps));
        JsonFiles.writeText(file, Page.render(heading + ": " + kind, "sweep", view, "run"));
    }

    private static Part part(String side, Sweep sweep) {
        String load = sweep.isOpenLoop() ? "Rate" : "Concurrency";
        List<Row> rows = SweepColumn.having(sweep.points()).stream()
                .map(column -> row(column.title(), sweep, point -> column.format(column.of(point))))
                .toList();
        List<String> notes = sweep.points().stream()
                .flatMap(point -> SweepTable.notes(point).stream()
                        .map(note -> load + " " + SweepTable.load(point.load()) + ": " + note))
                .toList();
        List<Facts> setup = new ArrayList<>(SetupFacts.of(sweep.settings(), sweep.data(), sweep.setup(), Map.of()));
        if (!sweep.limits().isEmpty()) {
            setup.addFirst(new Facts(
                    "Limits",
                    sweep.limits().entrySet().stream()
                            .map(limit -> new Facts.Fact(limit.getKey(), SweepTable.load(limit.getValue())))
                            .toList()));
        }
        return new Part(
                side,
                "%s, %s, started %s"
                        .formatted(
                                sweep.id(),
                                Text.count(sweep.points().size(), "point"),
                                HtmlReport.STARTED.format(sweep.started())),
                sweep.passed(),
                sweep.completed() ? "Did not pass" : "Did not finish",
                sweep.problems(),
                SweepTable.findings(sweep),
                sweep.points().stream()
                        .map(Point::power)
                        .map(power -> Objects.requireNonNullElse(power.sensor(), "Not measured: " + power.problem()))
                        .distinct()
                        .toList(),
                row(load, sweep, point -> SweepTable.load(point.load())),
                rows,
                notes,
                setup);
    }

    private static Row row(String name, Sweep sweep, Function<Point, String> text) {
        return new Row(
                name,
                sweep.points().stream()
                        .map(point ->
                                new Cell(text.apply(point), !point.misses().isEmpty()))
                        .toList());
    }
}
