package dev.antiphon.eval.bench.power;

import dev.antiphon.eval.result.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A sensor's samples, and the rule that says whether they measure a window. Moments are in milliseconds. */
public final class Trace {
    /** Ten times the interval between samples, and between the slowest sensors' own updates. */
    static final double HOLE_MS = 1000;

    private record Reading(double at, double value) {}

    private final Sensor sensor;
    private final List<Reading> readings = new ArrayList<>();
    private @Nullable String failure;

    Trace(Sensor sensor) {
        this.sensor = sensor;
    }

    void add(double at, double value) {
        readings.add(new Reading(at, value));
    }

    void failed(String why) {
        failure = why;
    }

    /** Of the work that {@code done} describes, which had that many {@code successes}. */
    public Point.Power over(double start, double end, int successes, Point.Throughput done) {
        Optional<String> problem = problem(start, end);
        if (problem.isPresent()) {
            return Point.Power.invalid(
                    problem.get() + (failure == null ? "" : " (" + failure + ")"), sensor.name(), readings.size());
        }
        double joules = joules(start, end);
        return new Point.Power(
                true,
                null,
                sensor.name(),
                readings.size(),
                joules,
                1000 * joules / (end - start),
                per(joules, successes),
                per(joules, done.outputTokens()),
                per(joules, done.audioSeconds()));
    }

    private Optional<String> problem(double start, double end) {
        if (end - start < HOLE_MS) {
            return Optional.of("the point lasted under a second, which is too short for the sensor");
        }
        if (readings.isEmpty() || readings.getFirst().at > start || readings.getLast().at < end) {
            return Optional.of("the samples do not cover the whole point");
        }
        double changedAt = readings.getFirst().at;
        for (int i = 1; i < readings.size(); i++) {
            Reading before = readings.get(i - 1);
            Reading after = readings.get(i);
            if (after.at - before.at > HOLE_MS) {
                return Optional.of("the samples have a hole of " + seconds(after.at - before.at));
            }
            if (sensor.counts() && after.value < before.value) {
                return Optional.of("the energy counter went backwards");
            }
            if (sensor.counts() ? after.value > before.value : after.value > 0) {
                changedAt = after.at;
            } else if (after.at - changedAt >= HOLE_MS) {
                return Optional.of("the sensor showed no energy for " + seconds(after.at - changedAt));
            }
        }
        return Optional.empty();
    }

    /** An interval that straddles an edge of the window counts by the share of it that lies inside. */
    private double joules(double start, double end) {
        double joules = 0;
        for (int i = 1; i < readings.size(); i++) {
            Reading before = readings.get(i - 1);
            Reading after = readings.get(i);
            double insideMs = Math.min(end, after.at) - Math.max(start, before.at);
            if (insideMs > 0) {
                joules += sensor.counts()
                        ? (after.value - before.value) * insideMs / (after.at - before.at)
                        : (before.value + after.value) / 2 * insideMs / 1000;
            }
        }
        return joules;
    }

    private static @Nullable Double per(double joules, @Nullable Number amount) {
        return amount == null || amount.doubleValue() == 0 ? null : joules / amount.doubleValue();
    }

    private static String seconds(double ms) {
        return String.format(Locale.ROOT, "%.1f s", ms / 1000);
    }
}
