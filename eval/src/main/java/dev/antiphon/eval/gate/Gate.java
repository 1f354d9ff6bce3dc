package dev.antiphon.eval.gate;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.gate.Check.Status;
import dev.antiphon.eval.gate.Thresholds.Entry;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.OutFolder;
import dev.antiphon.eval.result.Outcome;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.eval.suite.Evaluator;
import dev.antiphon.eval.suite.Run;
import dev.antiphon.eval.suite.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs each stage once, and sets it against its thresholds. Used once. */
public final class Gate {
    private static final int SCHEMA_VERSION = 1;
    private static final String JUNIT = "junit.xml";

    /** The content of {@code result.json}. The setup is null if the gate failed before it needed a server. */
    record Verdict(
            int schemaVersion, boolean passed, @Nullable Setup setup, List<Check> checks) {}

    private record Prepared(Stage stage, Entry entry, Run run) {}

    private final Selection selection;
    private final Path file;
    private final Path out;
    private final Terminal terminal;
    private @Nullable Setup setup;

    public Gate(Selection selection, Path thresholds, Path out, Terminal terminal) {
        this.selection = selection;
        this.file = thresholds;
        this.out = out;
        this.terminal = terminal;
    }

    /**
     * Runs it. {@code server} gives the evaluator of a server that can run those suites.
     *
     * @throws UsageException where the thresholds say nothing of this run
     */
    public Outcome run(Function<Set<Suite>, Evaluator> server) throws IOException, InterruptedException {
        try (OutFolder folder = OutFolder.claim(out)) {
            // First, so that not even a usage error leaves an earlier verdict for CI to pick up.
            folder.clear(JUNIT);
            Thresholds thresholds = Thresholds.read(file);
            Preset preset = selection.from(selection.offered(thresholds));
            preset.stages().forEach(stage -> entryOf(stage, thresholds));
            List<Check> unshowable = preset.evidence().stream()
                    .flatMap(demand -> missed("all", demand, Faults.unshowable(demand, preset.stages())))
                    .toList();
            return finish(
                    unshowable.isEmpty() ? checks(preset, thresholds, server.apply(preset.suites())) : unshowable);
        }
    }

    private List<Check> checks(Preset preset, Thresholds thresholds, Evaluator evaluator) throws InterruptedException {
        List<Prepared> stages = new ArrayList<>();
        for (Stage stage : preset.stages()) {
            Entry entry = entryOf(stage, thresholds);
            Run run = evaluator.prepare(stage.plan());
            requireMatch(stage, entry.otherInput(stage, run.data()));
            stages.add(new Prepared(stage.demanding(entry.stage().evidence()), entry, run));
        }
        Setup server = evaluator.setup();
        setup = server;
        stages.forEach(each -> requireMatch(each.stage(), each.entry().otherServer(each.stage(), server)));
        List<Check> ruledOut = stages.stream()
                .map(Prepared::stage)
                .flatMap(stage -> stage.evidence().stream()
                        .flatMap(evidence -> missed(stage.name(), evidence, evidence.ruledOutBy(server))))
                .toList();
        if (!ruledOut.isEmpty()) {
            return ruledOut;
        }
        List<Check> checks = new ArrayList<>();
        for (Prepared each : stages) {
            String name = each.stage().name();
            terminal.tell("Stage " + name);
            try {
                Path folder = Files.createDirectories(out.resolve("stages").resolve(name));
                checks.addAll(judge(each.stage(), each.entry(), each.run().run(folder)));
            } catch (UsageException e) {
                throw e;
            } catch (IOException | RuntimeException e) {
                checks.add(new Check(name, "samples", Status.ERROR, Faults.reason(e)));
            }
        }
        return checks;
    }

    private List<Check> judge(Stage stage, Entry entry, Result result) {
        // The server may have been replaced since the start.
        requireMatch(stage, entry.otherServer(stage, result.setup()));
        String name = stage.name();
        int samples = entry.origin().samples();
        List<Check> checks = new ArrayList<>();
        checks.add(Check.unless(Faults.ofSamples(result, samples), name, "samples", "all " + samples + " succeeded"));
        entry.values()
                .forEach((metric, threshold) -> checks.add(
                        stage.mayGate(metric)
                                ? Check.of(name, metric, Faults.measured(result.totals(), metric), threshold)
                                : new Check(name, metric.key(), Status.SKIPPED, "it depends on the hardware")));
        for (Evidence evidence : stage.evidence()) {
            String rise = evidence.feature().counter + " rose by " + evidence.count(result.counters());
            checks.add(Check.unless(evidence.missingFrom(result.counters()), name, evidence.toString(), rise));
        }
        return checks;
    }

    /** A stage with nothing to miss must not pass. */
    private Entry entryOf(Stage stage, Thresholds thresholds) {
        Entry entry = thresholds
                .of(stage)
                .filter(found -> found.values().keySet().stream().anyMatch(stage::mayGate))
                .orElseThrow(() -> new UsageException(
                        file + " has no threshold to gate stage " + stage.name() + " on; run calibrate first"));
        for (Metric metric : stage.metrics()) {
            if (stage.mayGate(metric) && !entry.values().containsKey(metric)) {
                throw new UsageException("the preset gates " + stage.name() + "." + metric.key() + ", and " + file
                        + " has no threshold for it; run calibrate first");
            }
        }
        return entry;
    }

    private void requireMatch(Stage stage, Optional<String> mismatch) {
        if (mismatch.isPresent()) {
            throw new UsageException("the thresholds of stage " + stage.name() + " in " + file
                    + " do not fit this run: " + mismatch.get());
        }
    }

    private static Stream<Check> missed(String stage, Evidence evidence, Optional<String> cause) {
        return cause.stream().map(why -> new Check(stage, evidence.toString(), Status.MISSED, why));
    }

    private Outcome finish(List<Check> checks) throws IOException {
        Optional<String> failure = checks.stream()
                .filter(Check::fails)
                .map(check -> check.title() + ": " + check.detail())
                .reduce((first, second) -> first + "; " + second)
                .map(causes -> "the gate failed: " + causes);
        Verdict verdict = new Verdict(SCHEMA_VERSION, failure.isEmpty(), setup, checks);
        JsonFiles.write(out.resolve(OutFolder.RESULT), verdict);
        JsonFiles.writeText(out.resolve(JUNIT), JUnitXml.of(checks));
        List<String> lines = new ArrayList<>();
        for (Check check : checks) {
            String detail = check.detail().replaceAll("\\p{Cc}+", " ");
            lines.add(String.format(Locale.ROOT, "%-8s %-36s %s", check.status(), check.title(), detail));
        }
        lines.add("The gate " + (verdict.passed() ? "passed" : "failed") + ". Wrote " + out.resolve(JUNIT));
        return Outcome.of(verdict, lines, failure.orElse(null));
    }
}
