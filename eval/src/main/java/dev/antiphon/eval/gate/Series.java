package dev.antiphon.eval.gate;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.gate.Repeats.Counted;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.eval.suite.Evaluator;
import dev.antiphon.eval.suite.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;

/** The repeats of one stage on one server: those that count so far, and the way to one more. */
final class Series {
    final Stage stage;
    final Run run;

    private final Repeats repeats;
    private final Map<String, String> facts;
    private final SortedMap<Integer, Counted> counted;

    /** Takes up what the folder holds, which must be of the same build and settings. */
    Series(Stage stage, Run run, Setup setup, Repeats repeats, int wanted) throws IOException {
        this.stage = stage;
        this.run = run;
        this.repeats = repeats;
        facts = Facts.ofRepeat(stage, run.data(), setup);
        counted = repeats.counted(stage);
        Optional<String> obstacle = counted.values().stream()
                .flatMap(earlier -> Facts.differences(earlier.facts(), facts).stream())
                .findFirst()
                // Leaving repeats out would no longer give the worst that was seen.
                .or(() -> counted.isEmpty() || counted.lastKey() <= wanted
                        ? Optional.empty()
                        : Optional.of("it has " + counted.lastKey() + " repeats, and --repeats is " + wanted));
        if (obstacle.isPresent()) {
            throw new UsageException("cannot resume stage " + stage.name() + " in " + repeats.folder() + ": "
                    + obstacle.get() + ". Start again with --fresh, or give another --out");
        }
        counted.values().removeIf(earlier -> unmeasured(earlier.totals()).isPresent());
    }

    boolean has(int repeat) {
        return counted.containsKey(repeat);
    }

    List<Integer> numbers() {
        return List.copyOf(counted.keySet());
    }

    int samples() {
        return counted.isEmpty() ? 0 : counted.firstEntry().getValue().samples();
    }

    /** What is known to be missing before any run: by the server's devices, or from repeats that counted before. */
    Stream<String> missingEvidence(Setup setup) {
        return stage.evidence().stream()
                .flatMap(evidence -> evidence
                        .ruledOutBy(setup)
                        .or(() -> counted.values().stream()
                                .flatMap(earlier -> evidence.missingFrom(earlier.counters()).stream())
                                .findFirst())
                        .stream());
    }

    /** Runs a repeat, and returns why it does not count, if it does not. */
    Optional<String> attempt(int repeat, Evaluator evaluator) throws InterruptedException {
        try {
            Result result = run.run(Files.createDirectories(repeats.folderOf(stage, repeat)));
            Optional<String> fault = faultIn(result);
            if (fault.isEmpty()) {
                // The result tells of the server as the run began, and it may have been replaced since.
                fault = changeIn(evaluator.setup());
            }
            if (fault.isEmpty()) {
                counted.put(repeat, repeats.count(stage, repeat, facts, result));
            }
            return fault;
        } catch (UsageException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            return Optional.of(Faults.reason(e));
        }
    }

    /** Each metric that every repeat has, gated or not, with its value in each. */
    Map<Metric, List<Double>> values() {
        Map<Metric, List<Double>> values = new EnumMap<>(Metric.class);
        for (Metric metric : Metric.values()) {
            List<Double> seen = counted.values().stream()
                    .flatMapToDouble(each -> Faults.measured(each.totals(), metric).stream())
                    .boxed()
                    .toList();
            if (!seen.isEmpty() && seen.size() == counted.size()) {
                values.put(metric, seen);
            }
        }
        return values;
    }

    static double worst(Metric metric, List<Double> values) {
        DoubleSummaryStatistics seen =
                values.stream().mapToDouble(Double::doubleValue).summaryStatistics();
        return Rules.isFloor(metric) ? seen.getMin() : seen.getMax();
    }

    Map<Metric, Decimal> proposed() {
        Map<Metric, Decimal> proposed = new EnumMap<>(Metric.class);
        values().forEach((metric, seen) -> proposed.put(metric, Rules.rounded(metric, worst(metric, seen))));
        proposed.keySet().retainAll(stage.gated());
        return proposed;
    }

    /** By the evidence's name: how far its counter rose in each repeat. */
    Map<String, List<Long>> evidence() {
        Map<String, List<Long>> rises = new LinkedHashMap<>();
        for (Evidence evidence : stage.evidence()) {
            rises.put(
                    evidence.toString(),
                    counted.values().stream()
                            .map(each -> evidence.count(each.counters()))
                            .toList());
        }
        return rises;
    }

    private Optional<String> faultIn(Result result) {
        return changeIn(result.setup())
                .or(() -> Faults.ofSamples(result, samples()))
                .or(() -> unmeasured(result.totals()))
                .or(() -> Faults.joined(stage.evidence().stream()
                        .flatMap(evidence -> evidence.missingFrom(result.counters()).stream())));
    }

    private Optional<String> changeIn(Setup setup) {
        return Facts.differences(facts, Facts.ofRepeat(stage, run.data(), setup))
                .map(difference -> "the server changed during the calibration: " + difference);
    }

    private Optional<String> unmeasured(Map<String, Double> totals) {
        return stage.gated().stream()
                .filter(metric -> Faults.measured(totals, metric).isEmpty())
                .map(Metric::key)
                .reduce((first, second) -> first + ", " + second)
                .map(keys -> "the run did not measure " + keys);
    }
}
