package dev.antiphon.engine;

/**
 * Which input rows a convolution reads for each output row.
 *
 * @param padding rows of zeros before the first input row; negative skips rows
 */
public record Taps(int count, int stride, int dilation, int padding) {
    public static final Taps POINTWISE = new Taps(1, 1, 1, 0);

    public Taps {
        Shapes.require(count > 0 && stride > 0 && dilation > 0, "taps need a positive count, stride and dilation");
    }

    /** An odd number of taps around the output row, so that the length is kept. */
    public static Taps centred(int count, int dilation) {
        return new Taps(count, 1, dilation, count / 2 * dilation);
    }

    public int inputRow(int outputRow, int tap) {
        return outputRow * stride + tap * dilation - padding;
    }
}
