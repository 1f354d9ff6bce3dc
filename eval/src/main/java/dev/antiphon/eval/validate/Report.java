package dev.antiphon.eval.validate;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.antiphon.eval.Places;
import dev.antiphon.eval.result.Setup;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The content of a validation's {@code result.json}. Its schema describes each field. */
record Report(
        int schemaVersion,
        Instant started,
        boolean completed,
        boolean passed,
        int warmUps,
        int runs,
        List<Server> servers,
        List<Entry> records) {
    static final int SCHEMA_VERSION = 1;

    enum Status {
        PASSED,
        FAILED,
        UNAVAILABLE;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Server(String id, double startupMs, Setup setup) {}

    /** @param measured null unless every request was answered; a wrong answer keeps its figures */
    record Entry(
            Backend backend,
            @JsonProperty("case") Case test,
            Status status,
            @Nullable String error,
            @Nullable Measured measured) {
        Entry {
            error = error == null ? null : Places.without(error);
        }

        /** The first reason stands. */
        Entry failing(String reason) {
            return status == Status.PASSED ? new Entry(backend, test, Status.FAILED, reason, measured) : this;
        }

        String title() {
            return backend + " " + test;
        }
    }

    record Measured(
            String server,
            double startupMs,
            Timing cold,
            Warm warm,
            @Nullable Long peakResidentBytes,
            String answer,
            int inputTokens,
            JsonNode summary) {}

    record Timing(double clientMs, double serverMs) {}

    record Warm(double clientP50Ms, double clientP95Ms, double serverP50Ms, double serverP95Ms) {}
}
