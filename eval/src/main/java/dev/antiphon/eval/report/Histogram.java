package dev.antiphon.eval.report;

import dev.antiphon.eval.report.Plot.Bar;
import dev.antiphon.eval.report.Plot.Label;
import dev.antiphon.eval.report.Plot.Tick;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Plots how samples are spread. Each bar carries its count, since the rare ones matter most and are the lowest. */
final class Histogram {
    private static final int HEIGHT = 130;
    private static final int BINS = 10;

    private record Bin(int count, String range, String tone) {}

    private Histogram() {}

    /** Of error rates, as fractions: a bar for those with no error, then one for each tenth. The last is open. */
    static Plot ofRates(String title, String name, double[] rates) {
        int[] counts = new int[BINS + 1];
        for (double rate : rates) {
            // The margin keeps 0.3, which is a little over three tenths once multiplied, in its own bin.
            counts[rate == 0 ? 0 : Math.clamp((long) Math.ceil(rate * BINS - 1e-9), 1, BINS)]++;
        }
        List<Bin> bins = new ArrayList<>(List.of(new Bin(counts[0], "no error", "good")));
        List<Tick> ticks = new ArrayList<>(List.of(new Tick(50.0 / counts.length, "0")));
        for (int i = 1; i <= BINS; i++) {
            String range = "over " + 10 * (i - 1) + "%" + (i == BINS ? "" : ", up to " + 10 * i + "%");
            bins.add(new Bin(counts[i], range, i > BINS / 2 ? "bad" : "fair"));
            if (i % 2 == 0) {
                ticks.add(new Tick(100.0 * (i + 1) / counts.length, 10 * i + (i == BINS ? "+" : "")));
            }
        }
        return draw(title, name + " of a sample (%)", bins, ticks);
    }

    /** Of at least one time, in milliseconds. */
    static Plot ofTimes(String title, double[] times) {
        double least = Arrays.stream(times).min().orElseThrow();
        double most = Arrays.stream(times).max().orElseThrow();
        // Times that hardly differ would otherwise be spread out as if they did.
        double step = Plot.roundStep(Math.max(most - least, most / 4), BINS);
        double start = Math.floor(least / step) * step;
        int[] counts = new int[Math.max(BINS / 2, (int) ((most - start) / step) + 1)];
        for (double time : times) {
            counts[(int) ((time - start) / step)]++;
        }
        boolean seconds = step >= 500;
        String unit = seconds ? "s" : "ms";
        List<String> edges = IntStream.rangeClosed(0, counts.length)
                .mapToObj(i -> Text.number((start + i * step) / (seconds ? 1000 : 1), step == 500 ? 1 : 0))
                .toList();
        List<Bin> bins = IntStream.range(0, counts.length)
                .mapToObj(i -> new Bin(counts[i], edges.get(i) + " to " + edges.get(i + 1) + " " + unit, "plain"))
                .toList();
        List<Tick> ticks = IntStream.rangeClosed(0, counts.length)
                .filter(i -> counts.length <= BINS / 2 || i % 2 == 0)
                .mapToObj(i -> new Tick(100.0 * i / counts.length, edges.get(i)))
                .toList();
        return draw(title, "Time (" + unit + ")", bins, ticks);
    }

    private static Plot draw(String title, String xLabel, List<Bin> bins, List<Tick> xTicks) {
        int most = bins.stream().mapToInt(Bin::count).max().orElseThrow();
        double step = Plot.roundStep(most, 4);
        int steps = Math.max(1, (int) Math.ceil(most / step));
        List<Tick> yTicks = IntStream.rangeClosed(0, steps)
                .mapToObj(i -> new Tick(HEIGHT - (double) HEIGHT * i / steps, Text.number(i * step, 0)))
                .toList();
        double slot = 100.0 / bins.size();
        List<Bar> bars = new ArrayList<>();
        List<Label> labels = new ArrayList<>();
        for (int i = 0; i < bins.size(); i++) {
            Bin bin = bins.get(i);
            if (bin.count() > 0) {
                double height = Math.max(2, HEIGHT * bin.count() / (steps * step));
                String meaning = Text.count(bin.count(), "sample") + ": " + bin.range();
                bars.add(new Bar(slot * (i + 0.05), HEIGHT - height, slot * 0.9, height, bin.tone(), meaning));
                labels.add(new Label(slot * (i + 0.5), HEIGHT - height - 4, "middle", Integer.toString(bin.count())));
            }
        }
        return new Plot(title, false, HEIGHT, xLabel, xTicks, "Samples", yTicks, bars, labels);
    }
}
