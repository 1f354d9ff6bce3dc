package dev.antiphon.eval.report;

import java.util.List;

/**
 * What {@code plot.mustache} draws. Horizontal measures are percentages of the width and vertical ones are pixels from
 * the top, so that a plot fits any screen and its letters keep their size.
 *
 * @param rows whether the bars lie, each under its label, and there is no vertical axis
 */
record Plot(
        String title,
        boolean rows,
        int height,
        String xLabel,
        List<Tick> xTicks,
        String yLabel,
        List<Tick> yTicks,
        List<Bar> bars,
        List<Label> labels) {

    record Tick(double at, String text) {}

    /** A bar, whose {@code tone} is a class of {@code plot.css} and whose {@code meaning} says it in words. */
    record Bar(double x, double y, double width, double height, String tone, String meaning) {}

    /** Text, whose {@code anchor} is {@code start}, {@code middle} or {@code end}. */
    record Label(double x, double y, String anchor, String text) {}

    /** The least of 1, 2, 5, 10, 20 and so on, of which {@code steps} cover {@code span}. */
    static double roundStep(double span, int steps) {
        double least = Math.max(1, span / steps);
        double power = Math.pow(10, Math.floor(Math.log10(least)));
        for (int multiple : new int[] {1, 2, 5}) {
            if (multiple * power >= least) {
                return multiple * power;
            }
        }
        return 10 * power;
    }
}
