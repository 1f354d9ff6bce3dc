package dev.antiphon.eval.gate;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.suite.Plan;
import dev.antiphon.eval.suite.Suite;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a suite, as a preset or a thresholds file describes it.
 *
 * @param metrics those that were named; empty for the suite's usual ones
 * @param evidence each of one service that the suite uses
 * @param anyHardware whether speed is left out, so that the thresholds hold on other hardware
 */
record Stage(
        String name,
        Suite suite,
        Location data,
        @Nullable Path humanSpeech,
        Options options,
        List<Metric> metrics,
        List<Evidence> evidence,
        boolean anyHardware) {

    /** It also names a folder. */
    static String checkedName(String name) {
        if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_-]{0,59}")) {
            throw new UsageException(
                    "'" + name + "' cannot name a stage; use up to 60 letters, digits, hyphens and underscores");
        }
        return name;
    }

    /** Demands that are written inside a stage, which must be able to show each. */
    static List<Evidence> readEvidence(Node stage, Suite suite) {
        return stage.find("evidence").stream()
                .flatMap(list -> list.list().stream())
                .flatMap(item -> {
                    List<Evidence> shown =
                            item.as(Evidence::named).shownBy(suite).toList();
                    if (shown.isEmpty()) {
                        throw item.wrong("no run of " + suite.label() + " can show the evidence " + item.text());
                    }
                    return shown.stream();
                })
                .distinct()
                .toList();
    }

    /** In the metrics' order. */
    List<Metric> gated() {
        return (metrics.isEmpty() ? Rules.usualFor(suite) : metrics)
                .stream().filter(this::mayGate).distinct().sorted().toList();
    }

    boolean mayGate(Metric metric) {
        return !(anyHardware && Rules.isSpeed(metric));
    }

    /** Takes on those demands that its suite can show. */
    Stage demanding(Collection<Evidence> demands) {
        List<Evidence> all = Stream.concat(evidence.stream(), demands.stream().flatMap(demand -> demand.shownBy(suite)))
                .distinct()
                .toList();
        return new Stage(name, suite, data, humanSpeech, options, metrics, all, anyHardware);
    }

    Stage with(Location otherData, Options otherOptions, boolean onAnyHardware) {
        return new Stage(name, suite, otherData, humanSpeech, otherOptions, metrics, evidence, onAnyHardware);
    }

    Plan plan() {
        Path path = data.path()
                .orElseThrow(() -> new UsageException("say where the data of stage " + name
                        + " is, with --data PATH, or --data " + name + "=PATH among several"));
        return options.plan(suite, path, humanSpeech);
    }
}
