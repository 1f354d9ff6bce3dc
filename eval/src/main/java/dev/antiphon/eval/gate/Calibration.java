package dev.antiphon.eval.gate;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.gate.CalibrationResult.OfStage;
import dev.antiphon.eval.gate.CalibrationResult.Seen;
import dev.antiphon.eval.gate.Decider.Action;
import dev.antiphon.eval.gate.Decider.Decision;
import dev.antiphon.eval.gate.Thresholds.Entry;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.OutFolder;
import dev.antiphon.eval.result.Outcome;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.eval.suite.Evaluator;
import dev.antiphon.eval.suite.Run;
import dev.antiphon.eval.suite.Suite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a preset's stages several times, and makes thresholds of the worst that it saw. Used once. */
public final class Calibration {
    private static final String REPORT = "report.md";

    /**
     * What the command line asks for.
     *
     * @param policy null for {@code smart} where there are answers or earlier thresholds, and else {@code full}
     * @param fresh whether to discard the repeats that the folder holds
     */
    public record Request(
            Selection selection,
            int repeats,
            @Nullable Policy policy,
            @Nullable Path answers,
            Path thresholds,
            Path out,
            boolean fresh) {}

    private final Request request;
    private final Terminal terminal;
    private final Preset preset;
    private final Policy policy;
    private final Answers answers;

    private final List<Series> series = new ArrayList<>();
    private final Map<String, List<Decision>> decisions = new HashMap<>();
    private Thresholds before;
    private @Nullable Setup setup;

    /** Reads the preset, the thresholds and the answers, and throws a {@link UsageException} for any mistake. */
    public Calibration(Request request, Terminal terminal) {
        this.request = request;
        this.terminal = terminal;
        if (request.repeats() < 1) {
            throw new UsageException("--repeats must be at least 1");
        }
        before = Thresholds.read(request.thresholds());
        Preset whole = request.selection().offered(before);
        preset = request.selection().from(whole);
        boolean revises = request.answers() != null
                || preset.stages().stream().anyMatch(stage -> before.of(stage).isPresent());
        policy = Objects.requireNonNullElse(request.policy(), revises ? Policy.SMART : Policy.FULL);
        if (request.answers() != null && policy != Policy.SMART) {
            throw new UsageException("--policy " + policy + " asks nothing; --answers goes with --policy smart");
        }
        answers = request.answers() == null ? Answers.NONE : Answers.read(request.answers(), whole.stages());
        for (Stage stage : preset.stages()) {
            if (stage.gated().isEmpty()) {
                throw new UsageException("--any-hardware leaves stage " + stage.name() + " nothing to gate");
            }
        }
    }

    /** Runs or resumes it. {@code server} gives the evaluator of a server that can run those suites. */
    public Outcome run(Function<Set<Suite>, Evaluator> server) throws IOException, InterruptedException {
        try (OutFolder folder = OutFolder.claim(request.out())) {
            Optional<String> failure = Faults.joined(
                    preset.evidence().stream().flatMap(demand -> Faults.unshowable(demand, preset.stages()).stream()));
            if (failure.isEmpty()) {
                Evaluator evaluator = server.apply(preset.suites());
                failure = begin(evaluator);
                if (failure.isEmpty()) {
                    folder.clear(REPORT);
                    failure = repeat(evaluator);
                }
            }
            return failure.isPresent() ? finish(false, failure.get() + ". No threshold was written") : settle();
        }
    }

    /** Makes every check that needs no run: first those that need no server either. */
    private Optional<String> begin(Evaluator evaluator) throws IOException, InterruptedException {
        Map<Stage, Run> runs = new LinkedHashMap<>();
        for (Stage stage : preset.stages()) {
            Run run = evaluator.prepare(stage.plan());
            requireComparable(stage, before.of(stage).flatMap(old -> old.otherInput(stage, run.data())));
            // To drop a demand would loosen the gate without a question.
            List<Evidence> earlier = policy == Policy.SMART
                    ? before.of(stage).map(old -> old.stage().evidence()).orElse(List.of())
                    : List.of();
            runs.put(stage.demanding(earlier), run);
        }
        Setup server = evaluator.setup();
        setup = server;
        Repeats repeats = new Repeats(request.out());
        runs.forEach((stage, run) -> requireComparable(stage, mismatch(stage, run, server)));
        for (Map.Entry<Stage, Run> run : runs.entrySet()) {
            if (request.fresh()) {
                repeats.forget(run.getKey());
            }
            series.add(new Series(run.getKey(), run.getValue(), server, repeats, request.repeats()));
        }
        return Faults.joined(series.stream().flatMap(each -> each.missingEvidence(server)));
    }

    private Optional<String> repeat(Evaluator evaluator) throws InterruptedException {
        for (int repeat = 1; repeat <= request.repeats(); repeat++) {
            for (Series each : series) {
                String which = "Repeat " + repeat + " of " + request.repeats() + ", " + each.stage.name();
                terminal.tell(which + (each.has(repeat) ? ": already done" : ""));
                Optional<String> fault = each.has(repeat) ? Optional.empty() : each.attempt(repeat, evaluator);
                if (fault.isPresent()) {
                    return Optional.of(
                            "repeat " + repeat + " of stage " + each.stage.name() + " does not count: " + fault.get());
                }
            }
        }
        return Optional.empty();
    }

    private Outcome settle() throws IOException, InterruptedException {
        // The file may have been edited while the repeats ran.
        before = Thresholds.read(request.thresholds());
        Setup server = Objects.requireNonNull(setup);
        Decider decider = new Decider(policy, answers, terminal);
        List<Entry> entries = new ArrayList<>();
        List<String> unanswered = new ArrayList<>();
        for (Series each : series) {
            Stage stage = each.stage;
            requireComparable(stage, mismatch(stage, each.run, server));
            List<Decision> decided =
                    decider.decide(stage, before.of(stage).map(Entry::values).orElse(Map.of()), each.proposed());
            decisions.put(stage.name(), decided);
            Map<Metric, Decimal> values = new EnumMap<>(Metric.class);
            for (Decision decision : decided) {
                if (decision.action() == Action.UNANSWERED) {
                    unanswered.add(stage.name() + "." + decision.metric());
                } else if (decision.threshold() != null) {
                    values.put(Rules.named(decision.metric()), decision.threshold());
                }
            }
            Origin origin = Origin.of(stage.suite(), each.run.data(), server, request.repeats(), each.samples());
            entries.add(new Entry(stage, origin, values));
        }
        if (!unanswered.isEmpty()) {
            String error = "nobody answered about " + String.join(", ", unanswered) + ", so no threshold was written."
                    + " The repeats are kept: run this again on a terminal, or with --answers FILE or --policy full";
            finish(false, error);
            throw new UsageException(error);
        }
        if (policy != Policy.REPORT) {
            Thresholds.update(request.thresholds(), entries);
        }
        return finish(policy != Policy.REPORT, null);
    }

    /** Why the stage's earlier thresholds cannot be set beside new ones. */
    private Optional<String> mismatch(Stage stage, Run run, Setup server) {
        return before.of(stage)
                .flatMap(old -> old.otherInput(stage, run.data())
                        .or(() -> old.stage().anyHardware() == stage.anyHardware()
                                ? old.otherServer(stage, server)
                                : Optional.of("any_hardware was " + old.stage().anyHardware())));
    }

    /** Only {@code smart} mixes old values with new. */
    private void requireComparable(Stage stage, Optional<String> mismatch) {
        if (policy == Policy.SMART && mismatch.isPresent()) {
            throw new UsageException("the thresholds of stage " + stage.name() + " in " + request.thresholds()
                    + " cannot be revised: " + mismatch.get() + ". Replace them with --policy full");
        }
    }

    private Outcome finish(boolean written, @Nullable String error) throws IOException, InterruptedException {
        CalibrationResult result = new CalibrationResult(
                CalibrationResult.SCHEMA_VERSION,
                preset.name(),
                policy.toString(),
                request.repeats(),
                written,
                error,
                setup,
                series.stream().map(this::summary).toList());
        JsonFiles.write(request.out().resolve(OutFolder.RESULT), result);
        Path report = request.out().resolve(REPORT);
        JsonFiles.writeText(report, CalibrationReport.markdown(result, Commits.near(request.thresholds())));
        List<String> lines = new ArrayList<>(CalibrationReport.lines(result));
        lines.add((written ? "Wrote " + request.thresholds() + " and " : "Wrote ") + report);
        return Outcome.of(result, lines, error);
    }

    private OfStage summary(Series each) {
        Stage stage = each.stage;
        Map<String, Seen> metrics = new LinkedHashMap<>();
        each.values().forEach((metric, seen) -> metrics.put(metric.key(), new Seen(seen, Series.worst(metric, seen))));
        return new OfStage(
                stage.name(),
                stage.suite().label(),
                stage.options(),
                each.run.data().digest(),
                each.samples(),
                each.numbers(),
                metrics,
                each.evidence(),
                before.of(stage).map(Entry::origin).orElse(null),
                mismatch(stage, each.run, Objects.requireNonNull(setup)).orElse(null),
                decisions.getOrDefault(stage.name(), List.of()));
    }
}
