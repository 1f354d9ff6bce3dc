package dev.antiphon.eval.validate;

import dev.antiphon.eval.report.Markdown;
import dev.antiphon.eval.validate.Report.Entry;
import dev.antiphon.eval.validate.Report.Measured;
import dev.antiphon.eval.validate.Report.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A report for people. */
final class ReportText {
    private static final List<String> HEADER = List.of(
            "Back end",
            "Case",
            "Status",
            "Start s",
            "Cold ms",
            "p50 ms",
            "p95 ms",
            "Server p50",
            "Server p95",
            "Peak MB",
            "Tokens");

    private ReportText() {}

    static String verdict(Report report) {
        return "The validation %s: %d passed, %d failed, %d unavailable."
                .formatted(
                        report.completed()
                                ? "completed and " + (report.passed() ? "passed" : "did not pass")
                                : "did not complete",
                        count(report, Status.PASSED),
                        count(report, Status.FAILED),
                        count(report, Status.UNAVAILABLE));
    }

    static List<String> table(Report report) {
        return Stream.concat(Stream.of(HEADER), report.records().stream().map(ReportText::cells))
                .map(cells -> "%-13s %-12s %-12s %8s %9s %9s %9s %11s %11s %8s %7s"
                        .formatted(cells.toArray())
                        .stripTrailing())
                .toList();
    }

    static String markdown(Report report) {
        Markdown page = new Markdown();
        page.heading(1, "Validation");
        page.paragraph(verdict(report));
        page.paragraph(
                "It began at %s. Each case has one cold request, %d to warm up and %d that are timed. Tokens are those of the input."
                        .formatted(report.started(), report.warmUps(), report.runs()));
        page.table(HEADER, report.records().stream().map(ReportText::cells).toList());
        List<String> errors = new ArrayList<>();
        List<String> answers = new ArrayList<>();
        for (Entry entry : report.records()) {
            if (entry.error() != null) {
                errors.add(entry.title() + ", " + entry.status() + ": " + entry.error());
            }
            if (entry.measured() != null) {
                answers.add(entry.title() + ": " + entry.measured().answer());
            }
        }
        section(page, "Not passed", errors);
        section(page, "Answers", answers);
        section(
                page,
                "Servers",
                report.servers().stream()
                        .flatMap(server -> server.setup().replicas().stream()
                                .map(replica -> "%s, %s: %s on %s, %s"
                                        .formatted(
                                                server.id(),
                                                replica.stage(),
                                                replica.model().name(),
                                                replica.device(),
                                                replica.hardware())))
                        .toList());
        return page.toString();
    }

    private static void section(Markdown page, String heading, List<String> items) {
        if (!items.isEmpty()) {
            page.heading(2, heading);
            page.list(items);
        }
    }

    private static List<String> cells(Entry entry) {
        List<String> cells = new ArrayList<>(List.of(
                entry.backend().toString(),
                entry.test().toString(),
                entry.status().toString()));
        Measured measured = entry.measured();
        if (measured == null) {
            cells.addAll(Collections.nCopies(HEADER.size() - cells.size(), ""));
            return cells;
        }
        Report.Warm warm = measured.warm();
        Stream.of(
                        measured.startupMs() / 1000,
                        measured.cold().clientMs(),
                        warm.clientP50Ms(),
                        warm.clientP95Ms(),
                        warm.serverP50Ms(),
                        warm.serverP95Ms())
                .forEach(figure -> cells.add(String.format(Locale.ROOT, "%.1f", figure)));
        Long peak = measured.peakResidentBytes();
        cells.add(peak == null ? "" : Long.toString(peak / 1_000_000));
        cells.add(Integer.toString(measured.inputTokens()));
        return cells;
    }

    private static long count(Report report, Status status) {
        return report.records().stream()
                .filter(entry -> entry.status() == status)
                .count();
    }
}
