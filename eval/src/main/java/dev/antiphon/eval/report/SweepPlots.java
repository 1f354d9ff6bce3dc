package dev.antiphon.eval.report;

import static dev.antiphon.eval.report.SweepColumn.AUDIO_SECONDS_PER_SECOND;
import static dev.antiphon.eval.report.SweepColumn.REQUESTS_PER_SECOND;
import static dev.antiphon.eval.report.SweepColumn.TOKENS_PER_WALL_SECOND;

import dev.antiphon.eval.result.Latency;
import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sweep;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plots of one sweep, or of two on the same axes. A figure that is not finite has no dot. */
final class SweepPlots {
    private static final List<String> TONES = List.of("first", "second");

    private final List<Sweep> sweeps;
    private final List<Curves> plots = new ArrayList<>();

    private SweepPlots(List<Sweep> sweeps) {
        this.sweeps = sweeps;
    }

    static List<Curves> latency(List<Sweep> sweeps) {
        SweepPlots made = new SweepPlots(sweeps);
        SweepColumn x = made.throughput();
        made.add(Latency.TTFT_MS.title(), x, SweepColumn.TTFT_P95_MS, SweepColumn.TTFT_P50_MS);
        made.add(Latency.FIRST_AUDIO_MS.title(), x, SweepColumn.FIRST_AUDIO_P95_MS, SweepColumn.FIRST_AUDIO_P50_MS);
        made.add(
                Latency.TURN_END_TO_FIRST_AUDIO_MS.title(),
                x,
                SweepColumn.TURN_END_TO_FIRST_AUDIO_P95_MS,
                SweepColumn.TURN_END_TO_FIRST_AUDIO_P50_MS);
        made.add(Latency.E2EL_MS.title(), x, SweepColumn.E2EL_P95_MS, SweepColumn.E2EL_P50_MS);
        made.add("Worst underrun", x, SweepColumn.UNDERRUN_MS, null);
        made.add("Throughput", null, x, null);
        return made.plots;
    }

    static List<Curves> energy(List<Sweep> sweeps) {
        SweepPlots made = new SweepPlots(sweeps);
        made.add("Energy for a token", null, SweepColumn.JOULES_PER_TOKEN, null);
        made.add("Energy for a second of audio", null, SweepColumn.JOULES_PER_AUDIO_SECOND, null);
        made.add("Power", null, SweepColumn.WATTS, null);
        return made.plots;
    }

    private SweepColumn throughput() {
        return Stream.of(AUDIO_SECONDS_PER_SECOND, TOKENS_PER_WALL_SECOND)
                .filter(column -> sweeps.stream()
                        .allMatch(sweep -> SweepColumn.having(sweep.points()).contains(column)))
                .findFirst()
                .orElse(REQUESTS_PER_SECOND);
    }

    /** @param x null for the load */
    private void add(String title, @Nullable SweepColumn x, SweepColumn y, @Nullable SweepColumn median) {
        List<Curves.Series> all = new ArrayList<>();
        for (int i = 0; i < sweeps.size(); i++) {
            String side = sweeps.size() == 1 ? "" : (char) ('A' + i) + " ";
            String tone = TONES.get(i);
            String name = (side + (median == null ? "" : "p95")).strip();
            all.add(new Curves.Series(name, tone, x != null, values(sweeps.get(i), x, y)));
            if (median != null) {
                all.add(new Curves.Series(side + "p50", tone + " median", false, values(sweeps.get(i), x, median)));
            }
        }
        if (all.stream().anyMatch(series -> !series.values().isEmpty())) {
            plots.add(
                    Curves.of(title, x == null ? loadName() : x.title(), x == null, x == null ? y.title() : "ms", all));
        }
    }

    private List<Curves.Value> values(Sweep sweep, @Nullable SweepColumn x, SweepColumn y) {
        List<Curves.Value> values = new ArrayList<>();
        for (Point point : sweep.points().stream()
                .sorted(Comparator.comparingDouble(Point::load))
                .toList()) {
            Double across = x == null ? Double.valueOf(point.load()) : x.of(point);
            Double up = y.of(point);
            if (across != null && up != null && Double.isFinite(up)) {
                String load = SweepTable.load(point.load());
                String meaning = loadName() + " " + load + ". " + y.title() + ": " + y.format(up);
                values.add(new Curves.Value(
                        across, up, load, meaning, !point.misses().isEmpty()));
            }
        }
        return values;
    }

    private String loadName() {
        return sweeps.getFirst().isOpenLoop() ? "Rate" : "Concurrency";
    }
}
