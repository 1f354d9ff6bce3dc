package dev.antiphon.eval.result;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run of {@code bench}: the content of its {@code result.json}.
 *
 * @param kind {@code chat}, {@code speech}, {@code transcription} or {@code live}
 * @param completed whether all that was asked for has run
 * @param problems why it did not pass
 * @param setup null for a server that is not Antiphon
 * @param limits by name; a time is in milliseconds
 * @param largestLoad the greatest concurrency or rate that kept within the limits; null if none did, or none is given
 */
public record Sweep(
        int schemaVersion,
        String id,
        String kind,
        Instant started,
        boolean completed,
        boolean passed,
        List<String> problems,
        Map<String, String> settings,
        @Nullable Setup setup,
        Result.Data data,
        Map<String, Double> limits,
        @Nullable Double largestLoad,
        List<Point> points,
        @Nullable Accuracy accuracy) {
    public static final int SCHEMA_VERSION = 1;

    @JsonIgnore
    public boolean isOpenLoop() {
        return settings.containsKey("rate");
    }

    /** Of {@code gsm8k}, after the sweep. A problem whose request failed is wrong. */
    public record Accuracy(
            Result.Data data, int concurrency, double strict, double flexible, int failed, List<Sample> samples) {}
}
