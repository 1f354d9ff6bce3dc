package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.PANEL;
import static dev.antiphon.engine.cpu.Memory.PANEL_BYTES;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Taps;
import dev.antiphon.engine.Tensor;
import org.jspecify.annotations.Nullable;

/** One call of {@code convolve}, cut into blocks of rows by one panel. A block is summed in scratch memory. */
record Product(Tensor x, Panels weights, Taps taps, Epilogue epilogue, Tensor out) {
    /** Enough rows to pay for fetching a panel, and few enough that their inputs stay in the level-2 cache. */
    private static final int BLOCK_ROWS = 128;

    /** Measured: it pays at 16 lanes. On an 8-lane Zen 3 the hardware fetches while a kernel runs, a third faster. */
    private static final boolean FETCH_TO_UNPACK = Int8Panels.CAN_FETCH && Memory.LANES >= 16;

    /** Measured: AMD's processors fetch behind any tile, and Intel's only behind a slow one, of more rows than this. */
    private static final int MOST_ROWS_TO_FETCH =
            FETCH_TO_UNPACK && Processor.description().contains("Intel") ? 4 : 0;

    /** In panels, after which a thread can give way: about a millisecond's work for the default thinker. */
    private static final int LONGEST_RUN = 64;

    private static final int MIN_CHUNK_MULTIPLIES = 1 << 17;
    private static final long SUMS_BYTES = BLOCK_ROWS * PANEL_BYTES;

    /** {@code staging} is the address of {@link Int8Rows#STAGING_BYTES}, for this call alone. */
    void run(long staging) {
        int panels = Math.ceilDiv(out.cols(), PANEL);
        if (weights instanceof Int8Panels && taps.equals(Taps.POINTWISE) && Int8Rows.takes(x)) {
            stream(panels, Int8Rows.stage(x, staging));
            return;
        }
        int blockMultiplies = Math.clamp(out.rows(), 1, BLOCK_ROWS) * weights.inputs() * PANEL;
        int panelsPerChunk = Math.ceilDiv(MIN_CHUNK_MULTIPLIES, blockMultiplies);
        int chunksAcross = Math.ceilDiv(panels, panelsPerChunk);
        ComputePool.parallelFor(Math.ceilDiv(out.rows(), BLOCK_ROWS) * chunksAcross, chunk -> {
            int firstPanel = chunk % chunksAcross * panelsPerChunk;
            blocks(chunk / chunksAcross * BLOCK_ROWS, firstPanel, Math.min(firstPanel + panelsPerChunk, panels), null);
        });
    }

    /**
     * So few rows wait for memory, and the hardware fetches best in long streams. So a thread takes a run of
     * neighbouring panels. The runs shrink, so that all threads end together.
     */
    private void stream(int panels, Int8Rows staged) {
        int shares = ComputePool.threadsSharing() * 3 / 2;
        int shortest = Math.ceilDiv(MIN_CHUNK_MULTIPLIES, Math.max(1, out.rows()) * weights.inputs() * PANEL);
        int[] starts = new int[panels + 1];
        int runs = 0;
        for (; starts[runs] < panels; runs++) {
            int length = Math.max(shortest, Math.min(LONGEST_RUN, (panels - starts[runs]) / shares));
            starts[runs + 1] = Math.min(panels, starts[runs] + length);
        }
        ComputePool.parallelFor(runs, run -> blocks(0, starts[run], starts[run + 1], staged));
    }

    private void blocks(int firstRow, int firstPanel, int endPanel, @Nullable Int8Rows staged) {
        long scratch = Scratch.of(2 * SUMS_BYTES + PANEL_BYTES * (1 + weights.inputs()));
        for (int panel = firstPanel; panel < endPanel; panel++) {
            block(firstRow, Math.min(BLOCK_ROWS, out.rows() - firstRow), panel, staged, scratch);
        }
    }

    private void block(int firstRow, int rows, int panel, @Nullable Int8Rows staged, long scratch) {
        long sums = scratch;
        long activationSpare = sums + SUMS_BYTES;
        long bias = activationSpare + SUMS_BYTES;
        long panelSpare = bias + PANEL_BYTES;
        int width = Math.min(PANEL, out.cols() - panel * PANEL);
        long column = panel * PANEL_BYTES;

        if ((staged == null ? FETCH_TO_UNPACK : rows <= MOST_ROWS_TO_FETCH) && weights instanceof Int8Panels int8) {
            int8.fetch(panel, panelSpare);
        }
        Memory.clear(bias, PANEL);
        if (epilogue.bias() != null) {
            Memory.copy(epilogue.bias().address() + column, bias, width);
        }
        if (!taps.equals(Taps.POINTWISE)) {
            sumTaps(firstRow, rows, weights.floatPanel(panel, panelSpare), bias, sums);
        } else if (staged != null) {
            staged.multiply((Int8Panels) weights, panel, bias, sums);
        } else {
            long floats = weights.floatPanel(panel, panelSpare);
            Tiles.multiply(rows, x.rowAddress(firstRow), x.strideBytes(), floats, x.cols(), bias, 0, sums, PANEL_BYTES);
        }

        switch (epilogue.activation()) {
            case GELU -> Activations.gelu(sums, rows * PANEL, activationSpare);
            case GELU_TANH -> Activations.geluTanh(sums, rows * PANEL, activationSpare);
            case TANH -> Activations.tanh(sums, rows * PANEL);
            case NONE -> {}
        }
        Tensor residual = epilogue.residual();
        for (int r = 0; r < rows; r++) {
            long to = out.rowAddress(firstRow + r) + column;
            if (residual == null) {
                Rows.scale(sums + r * PANEL_BYTES, 1, to, width);
            } else {
                Rows.add(sums + r * PANEL_BYTES, residual.rowAddress(firstRow + r) + column, to, width);
            }
        }
    }

    /** Each tap is a product over those rows of the block for which it falls inside the input. */
    private void sumTaps(int firstRow, int rows, long panel, long bias, long sums) {
        for (int r = 0; r < rows; r++) {
            Rows.scale(bias, 1, sums + r * PANEL_BYTES, PANEL);
        }
        for (int tap = 0; tap < taps.count(); tap++) {
            int inputRow = taps.inputRow(firstRow, tap);
            int from = Math.max(0, Math.ceilDiv(-inputRow, taps.stride()));
            int until = Math.min(rows, Math.ceilDiv(x.rows() - inputRow, taps.stride()));
            long input = x.rowAddress(inputRow + from * taps.stride());
            long tapWeights = panel + PANEL_BYTES * tap * x.cols();
            long to = sums + from * PANEL_BYTES;
            long inputStride = x.strideBytes() * taps.stride();
            Tiles.multiply(until - from, input, inputStride, tapWeights, x.cols(), to, PANEL_BYTES, to, PANEL_BYTES);
        }
    }
}
