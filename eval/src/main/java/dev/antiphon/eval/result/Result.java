package dev.antiphon.eval.result;

import dev.antiphon.eval.data.DataSet;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * A run of one suite: the content of {@code result.json}.
 *
 * @param settings the run's own, such as its concurrency and seed
 * @param totals by {@link Metric#key}, in the metrics' order. One that could not be measured is absent
 * @param counters by stage: how much each of its counters rose during the run, over all replicas
 */
public record Result(
        int schemaVersion,
        String suite,
        Instant started,
        double wallSeconds,
        Map<String, String> settings,
        Setup setup,
        Data data,
        Map<String, Double> totals,
        Map<String, Map<String, Long>> counters,
        List<Sample> samples) {
    public static final int SCHEMA_VERSION = 1;

    /** As in {@link DataSet}. */
    public record Data(List<DataSet.File> files, String digest) {}

    public OptionalDouble total(Metric metric) {
        Double value = totals.get(metric.key());
        return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
    }
}
