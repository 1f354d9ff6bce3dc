package dev.antiphon.stage;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Exports a stage's own counters, each with the type that it has to Prometheus. */
final class StageSeries {
    /** Beside sizes in bytes, these alone may fall. */
    private static final Set<String> LEVELS = Set.of(
            "sequences", "sequences_waiting", "kv_pages", "kv_pages_free", "kv_pages_cached", "vision_tiles_held");

    /** Held here, since Micrometer holds a counter's source only weakly. */
    private final Supplier<Map<String, Long>> counters;

    StageSeries(Supplier<Map<String, Long>> counters) {
        this.counters = counters;
    }

    void showIn(MeterRegistry meters) {
        Set<String> names = counters.get().keySet();
        for (String counter : names) {
            // To Prometheus that suffix marks a counter.
            String name = counter.replaceFirst("_total$", "");
            if (LEVELS.contains(name) || name.endsWith("_bytes")) {
                Gauge.builder("antiphon.stage." + name, () -> read(counter)).register(meters);
            } else {
                FunctionCounter.builder("antiphon.stage." + name, this, series -> series.read(counter))
                        .register(meters);
            }
        }
        if (names.contains("kv_pages_free")) {
            Gauge.builder("antiphon.stage.kv_pages_used", this::pagesUsed).register(meters);
        }
    }

    private long read(String counter) {
        return counters.get().getOrDefault(counter, 0L);
    }

    /** From one reading, which a query over the three series would not be. */
    private long pagesUsed() {
        Map<String, Long> now = counters.get();
        return now.getOrDefault("kv_pages_total", now.getOrDefault("kv_pages", 0L))
                - now.getOrDefault("kv_pages_free", 0L)
                - now.getOrDefault("kv_pages_cached", 0L);
    }
}
