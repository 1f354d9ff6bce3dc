package dev.antiphon.eval.gate;

import dev.antiphon.eval.Places;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Sample;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What keeps a run from counting, in a calibration and in a gate alike. */
final class Faults {
    private static final int SAMPLES_NAMED = 3;

    private Faults() {}

    /** @param expected how many samples other runs had; 0 for the first */
    static Optional<String> ofSamples(Result result, int expected) {
        int all = result.samples().size();
        List<Sample> failed = result.samples().stream()
                .filter(sample -> sample.error() != null)
                .toList();
        long failures =
                Math.max(failed.size(), (long) result.total(Metric.FAILURES).orElse(0));
        if (failures > 0) {
            return Optional.of(fitToStore(failures + " of " + all + " samples failed"
                    + failed.stream()
                            .limit(SAMPLES_NAMED)
                            .map(sample -> "; " + sample.id() + ": " + sample.error())
                            .collect(Collectors.joining())));
        }
        if (all == 0) {
            return Optional.of("the run has no samples");
        }
        return expected == 0 || all == expected
                ? Optional.empty()
                : Optional.of("the run has " + all + " samples, where " + expected + " were expected");
    }

    /** Why a demand of the preset is on none of the stages that are to run. */
    static Optional<String> unshowable(Evidence demand, List<Stage> stages) {
        return stages.stream()
                        .anyMatch(
                                stage -> demand.shownBy(stage.suite()).findAny().isPresent())
                ? Optional.empty()
                : demand.missing("no stage of this run uses a service that could show it");
    }

    static OptionalDouble measured(Map<String, Double> totals, Metric metric) {
        Double value = totals.get(metric.key());
        return value == null || !Double.isFinite(value) ? OptionalDouble.empty() : OptionalDouble.of(value);
    }

    static Optional<String> joined(Stream<String> faults) {
        return faults.distinct().reduce((first, second) -> first + "; " + second);
    }

    /** A message that was cut short may end in half a character, which no file can hold. */
    private static String fitToStore(String message) {
        return Places.without(message).replaceAll("\\p{Cs}", Character.toString(0xFFFD));
    }

    static String reason(Exception failure) {
        return fitToStore(failure.getMessage() == null ? failure.toString() : failure.getMessage());
    }
}
