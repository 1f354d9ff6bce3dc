package dev.antiphon.eval.bench;

import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sweep;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Whether a sweep passes. */
final class Verdict {
    private Verdict() {}

    static @Nullable Double largestLoad(SweepPlan plan, List<Point> points) {
        return plan.limits().isEmpty()
                ? null
                : points.stream()
                        .filter(point -> point.misses().isEmpty())
                        .map(Point::load)
                        .max(Double::compare)
                        .orElse(null);
    }

    /** A sweep with limits looks for the load at which they break, so there a miss of some points is no problem. */
    static List<String> problems(SweepPlan plan, List<Point> points, Sweep.@Nullable Accuracy accuracy) {
        List<String> problems = new ArrayList<>();
        boolean searching = largestLoad(plan, points) != null;
        if (!plan.limits().isEmpty() && !searching && !points.isEmpty()) {
            problems.add("no load kept within the limits");
        }
        for (Point point : points) {
            if (searching
                    ? plan.requirePower() && !point.power().valid()
                    : !point.misses().isEmpty()) {
                problems.add("at " + name(point) + ": " + String.join("; ", point.misses()));
            }
        }
        SweepPlan.Gates gates = plan.gates();
        if (gates != null && accuracy != null) {
            if (accuracy.failed() > 0) {
                problems.add(accuracy.failed() + " of " + accuracy.samples().size() + " problems got no answer");
            }
            gate("strict", accuracy.strict(), gates.minStrict(), problems);
            gate("flexible", accuracy.flexible(), gates.minFlexible(), problems);
        }
        return problems;
    }

    static String name(Point point) {
        return (point.rate() == null ? "concurrency " : "rate ") + SweepPlan.plain(point.load());
    }

    private static void gate(String name, double accuracy, @Nullable Double least, List<String> problems) {
        if (least != null && accuracy < least) {
            problems.add(String.format(
                    Locale.ROOT, "the %s accuracy is %.4f, under %s", name, accuracy, SweepPlan.plain(least)));
        }
    }
}
