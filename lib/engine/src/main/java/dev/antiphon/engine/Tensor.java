package dev.antiphon.engine;

import java.util.Objects;

/**
 * A view of a matrix of 4-byte elements in the memory of the back end that made it. It is valid until that back end is
 * closed. Views are checked when they are made, since kernels do not check addresses.
 *
 * @param stride elements from the start of one row to the start of the next
 */
public record Tensor(Type type, long address, int rows, int cols, int stride) {
    public static final int ELEMENT_BYTES = 4;

    public enum Type {
        FLOAT,
        INT
    }

    public Tensor {
        Shapes.require(rows >= 0 && cols > 0 && stride >= cols, "a tensor needs columns, and rows that do not overlap");
    }

    public Tensor firstRows(int count) {
        return rowRange(0, count);
    }

    public Tensor rowRange(int first, int count) {
        Objects.checkFromIndexSize(first, count, rows);
        return new Tensor(type, rowAddress(first), count, cols, stride);
    }

    public Tensor colRange(int first, int count) {
        Objects.checkFromIndexSize(first, count, cols);
        return new Tensor(type, address + (long) first * ELEMENT_BYTES, rows, count, stride);
    }

    /** The start of this tensor's memory in another shape, which may be smaller. */
    public Tensor reshape(int newRows, int newCols) {
        Shapes.require(isDense(), "only a dense tensor can be reshaped");
        Shapes.require((long) newRows * newCols <= size(), "the new shape does not fit");
        return new Tensor(type, address, newRows, newCols, newCols);
    }

    public long rowAddress(int row) {
        return address + row * strideBytes();
    }

    public long strideBytes() {
        return (long) stride * ELEMENT_BYTES;
    }

    public long size() {
        return (long) rows * cols;
    }

    /** Whether no gap lies between rows. */
    public boolean isDense() {
        return stride == cols || rows <= 1;
    }
}
