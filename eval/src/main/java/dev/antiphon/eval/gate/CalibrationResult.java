package dev.antiphon.eval.gate;

import dev.antiphon.eval.gate.Decider.Decision;
import dev.antiphon.eval.result.Setup;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The content of a calibration's {@code result.json}.
 *
 * @param error why it stopped; null if it did not
 * @param setup null if it stopped before it needed a server
 */
record CalibrationResult(
        int schemaVersion,
        String preset,
        String policy,
        int repeats,
        boolean thresholdsWritten,
        @Nullable String error,
        @Nullable Setup setup,
        List<OfStage> stages) {
    static final int SCHEMA_VERSION = 1;

    /**
     * @param counted the repeats that count, by number; the lists in {@code metrics} and {@code evidence} follow it
     * @param previous where the thresholds before these came from
     * @param mismatch why those cannot be compared with these; null if they can
     * @param decisions empty until every repeat counts
     */
    record OfStage(
            String name,
            String suite,
            Options settings,
            String dataSha256,
            int samples,
            List<Integer> counted,
            Map<String, Seen> metrics,
            Map<String, List<Long>> evidence,
            @Nullable Origin previous,
            @Nullable String mismatch,
            List<Decision> decisions) {}

    record Seen(List<Double> values, double worst) {}
}
