package dev.antiphon.eval.gate;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.antiphon.eval.result.Metric;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a gate looked at: a metric, a piece of evidence, or that every sample succeeded. The last three
 * components are a metric's.
 *
 * @param limit the threshold with its slack
 */
record Check(
        String stage,
        String name,
        Status status,
        String detail,
        @Nullable Double value,
        @Nullable Decimal threshold,
        @Nullable Decimal limit) {

    enum Status {
        PASSED,
        MISSED,
        /** The stage could not be run. */
        ERROR,
        SKIPPED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    Check(String stage, String name, Status status, String detail) {
        this(stage, name, status, detail, null, null, null);
    }

    static Check unless(Optional<String> fault, String stage, String name, String detail) {
        return new Check(stage, name, fault.isPresent() ? Status.MISSED : Status.PASSED, fault.orElse(detail));
    }

    static Check of(String stage, Metric metric, OptionalDouble measured, Decimal threshold) {
        Decimal limit = Rules.limit(metric, threshold);
        if (measured.isEmpty()) {
            return new Check(stage, metric.key(), Status.MISSED, "it was not measured", null, threshold, limit);
        }
        double value = measured.getAsDouble();
        boolean missed = Rules.isWorse(metric, BigDecimal.valueOf(value), limit.value());
        String detail = Rules.rounded(metric, value) + (missed ? ", but must be " : ", and must be ")
                + Rules.bound(metric, threshold) + " (threshold " + threshold + ")";
        return new Check(stage, metric.key(), missed ? Status.MISSED : Status.PASSED, detail, value, threshold, limit);
    }

    boolean fails() {
        return status == Status.MISSED || status == Status.ERROR;
    }

    String title() {
        return stage + "." + name;
    }
}
