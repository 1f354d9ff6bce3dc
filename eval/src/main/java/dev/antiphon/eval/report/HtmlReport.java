package dev.antiphon.eval.report;

import dev.antiphon.eval.result.Exhibit;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes {@code report.html}. */
public final class HtmlReport {
    static final DateTimeFormatter STARTED =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** What {@code run.mustache} shows. */
    record View(
            String suite,
            String summary,
            @Nullable Failures failures,
            Totals totals,
            List<Plot> plots,
            List<Card> cards,
            @Nullable String leftOut,
            SampleTable table,
            List<Facts> setup) {
        boolean hasCards() {
            return !cards.isEmpty();
        }
    }

    private HtmlReport() {}

    /** Shows each of {@code worst} in full, in the order given. Media that cannot be shown are named instead. */
    public static void write(Path file, Result result, List<Exhibit> worst) throws IOException {
        write(file, result, worst, Attachments.Budget.DEFAULT);
    }

    static void write(Path file, Result result, List<Exhibit> worst, Attachments.Budget budget) throws IOException {
        Wording wording = Wording.of(result);
        Attachments attachments = new Attachments(worst, budget);
        String summary = "%s in %s s, started %s"
                .formatted(
                        Text.count(result.samples().size(), "sample"),
                        Text.number(result.wallSeconds(), 1),
                        STARTED.format(result.started()));
        View view = new View(
                result.suite(),
                summary,
                Failures.of(result.samples(), wording),
                Totals.of(result, wording),
                RunPlots.of(result, wording),
                Card.of(worst, attachments, wording),
                attachments.leftOut(),
                SampleTable.of(result.samples(), worst, wording),
                SetupFacts.of(result));
        JsonFiles.writeText(file, Page.render(result.suite(), "run", view));
    }
}
