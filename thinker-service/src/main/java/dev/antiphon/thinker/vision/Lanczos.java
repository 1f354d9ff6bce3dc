package dev.antiphon.thinker.vision;

import static dev.antiphon.thinker.vision.Raster.CHANNELS;

import dev.antiphon.engine.ComputePool;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Resizes with a Lanczos filter of three lobes, across and then down. It rounds as torchvision does, to 16-bit weights
 * and to bytes after each pass, so that the model gets the very pixels that transformers gives it.
 */
final class Lanczos {
    private static final int LOBES = 3;
    private static final int MOST_FRACTION_BITS = 22;
    private static final int ROWS_PER_CHUNK = 8;

    /** For each output position: the first input that it reads, and the weights of that and the next. */
    private final int[] first;

    private final int[][] weights;
    private final int fractionBits;

    private Lanczos(int inputs, int outputs) {
        double scale = (double) inputs / outputs;
        double stretch = Math.max(1, scale);
        first = new int[outputs];
        double[][] exact = new double[outputs][];
        double largest = 0;
        for (int i = 0; i < outputs; i++) {
            double centre = scale * (i + 0.5);
            first[i] = Math.max(0, (int) (centre - LOBES * stretch + 0.5));
            exact[i] = new double[Math.min(inputs, (int) (centre + LOBES * stretch + 0.5)) - first[i]];
            double sum = 0;
            for (int k = 0; k < exact[i].length; k++) {
                exact[i][k] = filter((first[i] + k - centre + 0.5) / stretch);
                sum += exact[i][k];
            }
            for (int k = 0; k < exact[i].length; k++) {
                exact[i][k] /= sum;
                largest = Math.max(largest, exact[i][k]);
            }
        }
        int bits = 0;
        while (bits < MOST_FRACTION_BITS && Math.round(Math.scalb(largest, bits + 1)) <= Short.MAX_VALUE) {
            bits++;
        }
        fractionBits = bits;
        weights = Arrays.stream(exact).map(this::rounded).toArray(int[][]::new);
    }

    static Raster resize(Raster from, int width, int height) {
        Raster across = width == from.width() ? from : new Lanczos(from.width(), width).across(from);
        return height == from.height() ? across : new Lanczos(from.height(), height).down(across);
    }

    private Raster across(Raster from) {
        var to = new Raster(first.length, from.height());
        forEachRow(to, y -> across(from.rgb(), y * from.rowBytes(), to.rgb(), y * to.rowBytes()));
        return to;
    }

    private void across(byte[] from, int fromRow, byte[] to, int toRow) {
        for (int x = 0; x < first.length; x++) {
            int at = fromRow + first[x] * CHANNELS;
            int red = 0;
            int green = 0;
            int blue = 0;
            for (int weight : weights[x]) {
                red += weight * (from[at] & 0xFF);
                green += weight * (from[at + 1] & 0xFF);
                blue += weight * (from[at + 2] & 0xFF);
                at += CHANNELS;
            }
            to[toRow + x * CHANNELS] = level(red);
            to[toRow + x * CHANNELS + 1] = level(green);
            to[toRow + x * CHANNELS + 2] = level(blue);
        }
    }

    private Raster down(Raster from) {
        var to = new Raster(from.width(), first.length);
        forEachRow(to, y -> down(from.rgb(), to.rgb(), y, to.rowBytes()));
        return to;
    }

    private void down(byte[] from, byte[] to, int y, int rowBytes) {
        int[] sums = new int[rowBytes];
        int row = first[y] * rowBytes;
        for (int weight : weights[y]) {
            for (int i = 0; i < rowBytes; i++) {
                sums[i] += weight * (from[row + i] & 0xFF);
            }
            row += rowBytes;
        }
        for (int i = 0; i < rowBytes; i++) {
            to[y * rowBytes + i] = level(sums[i]);
        }
    }

    private byte level(int sum) {
        return (byte) Math.min(255, Math.max(0, (sum + (1 << (fractionBits - 1))) >> fractionBits));
    }

    private int[] rounded(double[] exact) {
        int[] rounded = new int[exact.length];
        Arrays.setAll(rounded, k -> (int) (Math.scalb(exact[k], fractionBits) + Math.copySign(0.5, exact[k])));
        return rounded;
    }

    private static void forEachRow(Raster raster, IntConsumer body) {
        ComputePool.parallelFor(Math.ceilDiv(raster.height(), ROWS_PER_CHUNK), chunk -> {
            for (int y = chunk * ROWS_PER_CHUNK; y < Math.min(raster.height(), (chunk + 1) * ROWS_PER_CHUNK); y++) {
                body.accept(y);
            }
        });
    }

    private static double filter(double x) {
        return Math.abs(x) < LOBES ? sinc(x) * sinc(x / LOBES) : 0;
    }

    private static double sinc(double x) {
        return x == 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
    }
}
