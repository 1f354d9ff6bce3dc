package dev.antiphon.engine.cuda;

/** A dense bfloat16 matrix in GPU memory. */
record Bf16Matrix(long address, int rows, int cols) {
    static final int ELEMENT_BYTES = 2;

    /** Rounds a size up to whole 16-byte loads, which the tensor cores need too. */
    static int padded(int size) {
        return Math.ceilDiv(size, 8) * 8;
    }

    Bf16Matrix rowRange(int first, int count) {
        return new Bf16Matrix(address + (long) first * cols * ELEMENT_BYTES, count, cols);
    }
}
