package dev.antiphon.eval.report;

import dev.antiphon.eval.report.Plot.Bar;
import dev.antiphon.eval.report.Plot.Label;
import dev.antiphon.eval.report.Plot.Tick;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Plots named parts of wholes, a bar under each name. */
final class SharePlot {
    private static final int ROW = 30;
    private static final int BAR = 8;
    /** What fits beside the figures on a phone. */
    private static final int NAME_LENGTH = 32;

    record Share(String name, long part, long whole, String tone) {
        double fraction() {
            return (double) part / whole;
        }
    }

    private SharePlot() {}

    static Plot of(String title, String xLabel, List<Share> shares) {
        List<Bar> bars = new ArrayList<>();
        List<Label> labels = new ArrayList<>();
        int top = 0;
        for (Share share : shares) {
            String figures = share.part() + "/" + share.whole() + " · " + Text.percent(share.fraction());
            String meaning = share.name() + ": " + figures;
            labels.add(new Label(0, top + 11, "start", Text.shortened(share.name(), NAME_LENGTH)));
            labels.add(new Label(100, top + 11, "end", figures));
            bars.add(new Bar(0, top + 15, 100, BAR, "track", meaning));
            bars.add(new Bar(0, top + 15, 100 * share.fraction(), BAR, share.tone(), meaning));
            top += ROW;
        }
        List<Tick> ticks = IntStream.rangeClosed(0, 4)
                .mapToObj(i -> new Tick(25 * i, Integer.toString(25 * i)))
                .toList();
        return new Plot(title, true, top, xLabel + " (%)", ticks, "", List.of(), bars, labels);
    }
}
