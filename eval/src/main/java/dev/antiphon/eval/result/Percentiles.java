package dev.antiphon.eval.result;

/** The one definition of a percentile, for suites, sweeps and validations. */
public final class Percentiles {
    private Percentiles() {}

    /** Linear between neighbours, of at least one value. It is not finite if an infinite value has any part in it. */
    public static double of(double[] sorted, double percent) {
        // Exact for a whole percent, so that a neighbour with no share stays out.
        double hundredths = percent * (sorted.length - 1);
        int below = (int) (hundredths / 100);
        double share = hundredths % 100 / 100;
        return share == 0 ? sorted[below] : sorted[below] + share * (sorted[below + 1] - sorted[below]);
    }
}
