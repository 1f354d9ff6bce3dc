package dev.antiphon.eval.bench;

import dev.antiphon.eval.bench.power.Meter;
import dev.antiphon.eval.bench.power.Sensor;
import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.result.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Measures one load after another.
 *
 * @param whyNoSensor where there is none
 */
record Points(
        SweepPlan plan,
        IntFunction<Caller> callers,
        @Nullable Sensor sensor,
        String whyNoSensor) {
    /** About one live turn. Callers who all began together would all stop speaking together. */
    private static final double STAGGER_MS = 4000;

    /** At the load itself, since a server meets each size of batch, and each new connection, for a first time. */
    void warmUp(double load) throws InterruptedException {
        if (plan.loads().warmup() > 0) {
            List<Outcome> outcomes = run(
                            load, plan.loads().warmup(), null, 1, ~plan.loads().seed())
                    .outcomes();
            ClientException first = outcomes.getFirst().failure();
            if (first != null && outcomes.stream().allMatch(Points::isMistake)) {
                throw first;
            }
        }
    }

    Point measure(double load) throws InterruptedException {
        SweepPlan.Loads loads = plan.loads();
        try (Meter meter = sensor == null ? null : new Meter(sensor);
                ClientWatch watch = new ClientWatch()) {
            Loop.Window window = run(load, plan.duration(), loads.requests(), plan.turnsOfArrival(), loads.seed());
            Point.Client client = watch.finish();
            var trace = meter == null ? null : meter.finish();
            Tally tally = new Tally(window);
            Point.Requests requests = tally.requests();
            Point.Throughput throughput = tally.throughput(plan.kind() == Kind.LIVE);
            Map<String, Point.Spread> latency = tally.latency(plan.latencies());
            Point.Power power = trace == null
                    ? Point.Power.invalid(whyNoSensor, null, 0)
                    : trace.over(window.start(), window.end(), requests.succeeded(), throughput);
            return new Point(
                    loads.open() ? null : (int) load,
                    loads.open() ? load : null,
                    tally.wallSeconds(),
                    requests,
                    throughput,
                    latency,
                    tally.gaps(),
                    power,
                    client,
                    misses(requests, latency, tally.gaps(), power),
                    tally.samples());
        }
    }

    private Loop.Window run(double load, double seconds, @Nullable Integer requests, int turns, long seed)
            throws InterruptedException {
        Loop loop = new Loop(callers);
        if (plan.loads().open()) {
            int count = requests == null ? (int) Math.max(1, Math.round(load * seconds)) : requests;
            double durationMs = 1000 * count / load;
            return loop.open(Loop.arrivals(count, durationMs, seed), durationMs, turns);
        }
        double durationMs = requests == null ? 1000 * seconds : Double.POSITIVE_INFINITY;
        double staggerMs = plan.kind() == Kind.LIVE ? Math.min(STAGGER_MS, durationMs) : 0;
        return loop.closed((int) load, durationMs, requests == null ? Integer.MAX_VALUE : requests, staggerMs);
    }

    /** A lost request is a miss whatever the limits, or a server could keep them by refusing the slowest. */
    private List<String> misses(
            Point.Requests requests, Map<String, Point.Spread> latency, Point.@Nullable Gaps gaps, Point.Power power) {
        List<String> misses = new ArrayList<>();
        if (requests.lost() > 0) {
            misses.add("of %d requests, %d were refused and %d failed; most often %s"
                    .formatted(
                            requests.sent(),
                            requests.refused(),
                            requests.failed(),
                            requests.errors().keySet().iterator().next()));
        }
        plan.limits().forEach((limit, most) -> limit.miss(most, latency, gaps).ifPresent(misses::add));
        if (plan.requirePower() && !power.valid()) {
            misses.add("the power reading is not valid: " + power.problem());
        }
        return misses;
    }

    /** The request itself is wrong, or the key, and no load would change that. */
    private static boolean isMistake(Outcome outcome) {
        return outcome.failure() != null && outcome.failure().status() / 100 == 4 && !outcome.isRefused();
    }
}
