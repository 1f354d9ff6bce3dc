package dev.antiphon.eval.report;

import dev.antiphon.eval.report.Plot.Label;
import dev.antiphon.eval.report.Plot.Tick;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** What {@code curves.mustache} draws: lines through points, in the measures of a {@link Plot}. */
record Curves(
        String title,
        int height,
        String xLabel,
        List<Tick> xTicks,
        String yLabel,
        List<Tick> yTicks,
        List<Line> lines,
        List<Label> labels) {
    private static final int HEIGHT = 190;
    /** Values further apart than this get a logarithmic axis. */
    private static final double WIDE = 20;

    /** @param tone classes of {@code sweep.css} */
    record Series(String name, String tone, boolean labelled, List<Value> values) {}

    /** A value that is {@code flawed} is drawn hollow. */
    record Value(double x, double y, String label, String meaning, boolean flawed) {}

    record Line(String name, String tone, List<Segment> segments, List<Dot> dots) {}

    record Segment(double x1, double y1, double x2, double y2) {}

    record Dot(double x, double y, String meaning, boolean flawed) {}

    /** @param place from a value to its share of the axis, 0 to 1 */
    private record Axis(List<Double> ticks, DoubleUnaryOperator place, String note) {
        static Axis of(double[] sorted) {
            double least = sorted[0];
            double most = sorted[sorted.length - 1];
            if (least > 0 && most > WIDE * least) {
                int low = (int) Math.floor(Math.log10(least));
                int high = (int) Math.ceil(Math.log10(most));
                return new Axis(
                        IntStream.rangeClosed(low, high)
                                .mapToObj(power -> Math.pow(10, power))
                                .toList(),
                        value -> (Math.log10(value) - low) / (high - low),
                        ", log scale");
            }
            // Plot.roundStep gives no less than 1.
            double step = most == 0 ? 1 : Plot.roundStep(most * 1e6, 5) / 1e6;
            int steps = Math.max(1, (int) Math.ceil(most / step));
            return new Axis(
                    IntStream.rangeClosed(0, steps).mapToObj(i -> i * step).toList(),
                    value -> value / (steps * step),
                    "");
        }

        /** With a tick at each value. */
        static Axis ofLoads(double[] sorted) {
            double low = Math.log(sorted[0]);
            double span = Math.log(sorted[sorted.length - 1]) - low;
            return new Axis(
                    Arrays.stream(sorted).distinct().boxed().toList(),
                    value -> span == 0 ? 0.5 : 0.04 + 0.92 * (Math.log(value) - low) / span,
                    "");
        }
    }

    /** Of series with at least one value among them, all finite. */
    static Curves of(String title, String xLabel, boolean xIsLoad, String yLabel, List<Series> all) {
        Axis across = xIsLoad ? Axis.ofLoads(sorted(all, Value::x)) : Axis.of(sorted(all, Value::x));
        Axis up = Axis.of(sorted(all, Value::y));
        DoubleUnaryOperator x = value -> rounded(100 * across.place.applyAsDouble(value));
        DoubleUnaryOperator y = value -> rounded(HEIGHT * (1 - up.place.applyAsDouble(value)));
        List<Line> lines = new ArrayList<>();
        List<Label> labels = new ArrayList<>();
        for (Series series : all) {
            List<Dot> dots = new ArrayList<>();
            List<Segment> segments = new ArrayList<>();
            for (Value value : series.values) {
                Dot dot = new Dot(x.applyAsDouble(value.x), y.applyAsDouble(value.y), value.meaning, value.flawed);
                if (!dots.isEmpty()) {
                    segments.add(new Segment(dots.getLast().x, dots.getLast().y, dot.x, dot.y));
                }
                dots.add(dot);
                Label label = new Label(dot.x, dot.y - 8, "end", value.label);
                if (series.labelled && labels.stream().noneMatch(other -> collide(label, other))) {
                    labels.add(label);
                }
            }
            lines.add(new Line(series.name, series.tone, segments, dots));
        }
        return new Curves(
                title, HEIGHT, xLabel + across.note, ticks(across, x), yLabel + up.note, ticks(up, y), lines, labels);
    }

    private static boolean collide(Label one, Label other) {
        return Math.abs(one.x() - other.x()) < 6 && Math.abs(one.y() - other.y()) < 12;
    }

    private static double[] sorted(List<Series> all, ToDoubleFunction<Value> measure) {
        return all.stream()
                .flatMap(series -> series.values.stream())
                .mapToDouble(measure)
                .sorted()
                .toArray();
    }

    private static List<Tick> ticks(Axis axis, DoubleUnaryOperator position) {
        return axis.ticks.stream()
                .map(value -> new Tick(position.applyAsDouble(value), brief(value)))
                .toList();
    }

    private static String brief(double value) {
        return value >= 10_000
                ? brief(value / 1000) + "k"
                : new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString();
    }

    private static double rounded(double position) {
        return Math.round(100 * position) / 100.0;
    }
}
