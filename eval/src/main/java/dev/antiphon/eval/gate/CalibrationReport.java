package dev.antiphon.eval.gate;

import dev.antiphon.eval.gate.CalibrationResult.OfStage;
import dev.antiphon.eval.gate.Decider.Decision;
import dev.antiphon.eval.report.Markdown;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Setup;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A calibration's result for people. Values are written as the thresholds file has them, so rates are fractions. */
final class CalibrationReport {
    private CalibrationReport() {}

    /** For the terminal. */
    static List<String> lines(CalibrationResult result) {
        return result.stages().stream()
                .flatMap(stage -> stage.decisions().stream()
                        .map(decision -> String.format(
                                Locale.ROOT,
                                "%-10s %-36s worst %-9s threshold %s%s",
                                decision.action(),
                                stage.name() + "." + decision.metric(),
                                text(decision.proposed()),
                                text(decision.threshold()),
                                decision.old() == null || decision.old().equals(decision.threshold())
                                        ? ""
                                        : ", was " + decision.old())))
                .toList();
    }

    static String markdown(CalibrationResult result, Commits commits) throws InterruptedException {
        Markdown page = new Markdown();
        page.heading(1, "Calibration of " + result.preset());
        page.paragraph("The worst of " + result.repeats() + ", with the policy " + result.policy() + ". The thresholds"
                + " file was " + (result.thresholdsWritten() ? "written." : "left as it was."));
        if (result.error() != null) {
            page.paragraph("Failed: " + result.error() + ".");
        }
        Setup setup = result.setup();
        if (setup != null) {
            server(page, setup);
            result.stages().forEach(stage -> stage(page, stage));
            commits(page, result.stages(), setup.commit(), commits);
        }
        return page.toString();
    }

    private static void server(Markdown page, Setup setup) {
        page.heading(2, "Server");
        Setup.Model scorer = setup.scorer();
        page.list(List.of(
                "Build: " + setup.build(),
                "Commit: " + (setup.commit().isEmpty() ? "unknown" : setup.commit()),
                "Scorer: " + (scorer == null ? "none" : scorer.name() + " " + scorer.revision())));
        page.table(
                List.of("Service", "Model", "Revision", "Device", "Hardware"),
                setup.replicas().stream()
                        .map(replica -> List.of(
                                replica.stage(),
                                replica.model().name(),
                                replica.model().revision(),
                                replica.device(),
                                replica.hardware()))
                        .toList());
    }

    private static void stage(Markdown page, OfStage stage) {
        page.heading(2, "Stage " + stage.name());
        page.list(List.of(
                "Suite: " + stage.suite(),
                "Settings: "
                        + stage.settings().values().entrySet().stream()
                                .map(setting -> setting.getKey() + " " + setting.getValue())
                                .collect(Collectors.joining(", ")),
                "Data: SHA-256 " + stage.dataSha256()));
        if (stage.counted().isEmpty()) {
            page.paragraph("No repeat counted.");
            return;
        }
        List<String> repeats =
                stage.counted().stream().map(repeat -> "Repeat " + repeat).toList();
        page.heading(3, "Worst of " + repeats.size() + ", each of " + stage.samples() + " samples");
        List<List<String>> rows = new ArrayList<>();
        stage.metrics().forEach((key, seen) -> {
            Metric metric = Metric.withKey(key).orElseThrow();
            rows.add(row(
                    key,
                    Stream.concat(seen.values().stream(), Stream.of(seen.worst()))
                            .map(value -> Rules.rounded(metric, value))));
        });
        page.table(row("Metric", Stream.concat(repeats.stream(), Stream.of("Worst"))), rows);

        page.heading(3, "Evidence");
        if (stage.evidence().isEmpty()) {
            page.paragraph("None was demanded.");
        } else {
            page.table(
                    row("Rise of the counter", repeats.stream()),
                    stage.evidence().entrySet().stream()
                            .map(rises -> row(rises.getKey(), rises.getValue().stream()))
                            .toList());
        }
        if (!stage.decisions().isEmpty()) {
            page.heading(3, "Thresholds");
            if (stage.mismatch() != null) {
                page.paragraph("The old thresholds cannot be compared with these: " + stage.mismatch() + ".");
            }
            page.table(
                    List.of("Metric", "Old", "Proposed", "Action", "Threshold", "Passes the gate"),
                    stage.decisions().stream().map(CalibrationReport::row).toList());
        }
    }

    private static List<String> row(Decision decision) {
        Metric metric = Rules.named(decision.metric());
        Decimal threshold = decision.threshold();
        return List.of(
                decision.metric(),
                text(decision.old()),
                text(decision.proposed()),
                decision.action().toString(),
                text(threshold),
                threshold == null ? "" : Rules.bound(metric, threshold));
    }

    /** Stages may have been calibrated at different commits. */
    private static void commits(Markdown page, List<OfStage> stages, String now, Commits commits)
            throws InterruptedException {
        page.heading(2, "Commits since the last calibration");
        Map<String, String> stagesByCommit = new LinkedHashMap<>();
        for (OfStage stage : stages) {
            if (stage.previous() != null) {
                stagesByCommit.merge(stage.previous().commit(), stage.name(), (some, more) -> some + ", " + more);
            }
        }
        if (stagesByCommit.isEmpty()) {
            page.paragraph("This is the first.");
        }
        for (Map.Entry<String, String> last : stagesByCommit.entrySet()) {
            Optional<List<String>> log = commits.between(last.getKey(), now);
            String lead = "For " + last.getValue() + ", since "
                    + (last.getKey().isEmpty() ? "an unknown commit" : last.getKey()) + ": ";
            int count = log.map(List::size).orElse(0);
            if (count == 0) {
                page.paragraph(lead + (log.isPresent() ? "none." : "no repository with both commits is at hand."));
            } else {
                page.paragraph(lead + (count == Commits.MOST ? "the newest " : "") + count + ".");
                page.list(log.orElseThrow());
            }
        }
    }

    private static List<String> row(String name, Stream<?> cells) {
        return Stream.concat(Stream.of(name), cells.map(Object::toString)).toList();
    }

    private static String text(@Nullable Decimal value) {
        return Objects.toString(value, "none");
    }
}
