package dev.antiphon.engine;

import java.util.List;

/** A float matrix on the host, read a few rows at a time so that a large one is never held whole. Thread-safe. */
public interface HostMatrix {
    int rows();

    int cols();

    /** Copies {@code count} rows, one after another, into {@code to} from {@code offset}. */
    void read(int firstRow, int count, float[] to, int offset);

    default float[] toArray() {
        float[] all = new float[Math.multiplyExact(rows(), cols())];
        read(0, rows(), all, 0);
        return all;
    }

    /** Wraps {@code values}, row by row, without copying them. */
    static HostMatrix of(int rows, int cols, float[] values) {
        Shapes.require(values.length == (long) rows * cols, "the values do not fill the matrix");
        return new HostMatrices.InMemory(rows, cols, values);
    }

    /** The rows of all {@code parts}, in order: several projections of one input become one product. */
    static HostMatrix stack(HostMatrix... parts) {
        for (HostMatrix part : parts) {
            Shapes.require(part.cols() == parts[0].cols(), "stacked matrices need equal widths");
        }
        return new HostMatrices.Stacked(List.of(parts));
    }

    /** Turns PyTorch's Conv1d weights, [outputs × (channels · taps)], into the order of {@link Backend#convolve}. */
    default HostMatrix tapMajor(int taps) {
        Shapes.require(cols() % taps == 0, "the taps do not divide the width");
        int channels = cols() / taps;
        float[] from = toArray();
        float[] to = new float[from.length];
        for (int i = 0; i < from.length; i++) {
            int column = i % cols();
            to[i - column + column % taps * channels + column / taps] = from[i];
        }
        return of(rows(), cols(), to);
    }
}
