package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Int8Panels.BLOCK;
import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.PANEL;
import static dev.antiphon.engine.cpu.Memory.PANEL_BYTES;

import dev.antiphon.engine.Tensor;

/**
 * The rows of a product with int8 weights that are never unpacked to memory. All the rows of a group use a block of
 * weights before the next is read, so the weights stream in at an even pace behind the arithmetic.
 *
 * @param staged a copy of {@code x} as [group][block][row][BLOCK], which a tile reads through one register
 */
record Int8Rows(Tensor x, long staged) {
    /** One row's inputs to one block. */
    static final long RUN_BYTES = BLOCK * FLOAT_BYTES;

    static final long STAGING_BYTES = 4 << 20;

    /** Measured at 8 lanes: more rows than this are faster sharing one unpacked panel. */
    private static final int MOST_ROWS = 32;

    private static final int GROUP = 8;

    /** A tile that is not full reads on into the next block's rows, and its sums of those are ignored. */
    private static final long SLACK_BYTES = GROUP * RUN_BYTES;

    static boolean takes(Tensor x) {
        return x.rows() <= MOST_ROWS && x.size() * FLOAT_BYTES + SLACK_BYTES <= STAGING_BYTES;
    }

    /** {@code staging} is the address of {@link #STAGING_BYTES}, which the result uses. */
    static Int8Rows stage(Tensor x, long staging) {
        var rows = new Int8Rows(x, staging);
        long to = staging;
        for (int first = 0; first < rows.tiled(); first += GROUP) {
            int end = Math.min(first + GROUP, rows.tiled());
            for (long run = 0; run < x.cols() * FLOAT_BYTES; run += RUN_BYTES) {
                for (int row = first; row < end; row++, to += RUN_BYTES) {
                    Rows.scale(x.rowAddress(row) + run, 1, to, BLOCK);
                }
            }
        }
        return rows;
    }

    /** {@code sums = bias + x · panel}. {@code sums} is [rows × PANEL], with room for whole groups. */
    void multiply(Int8Panels weights, int panel, long bias, long sums) {
        int tiled = tiled();
        for (int row = 0; row < tiled; row++) {
            Rows.scale(bias, 1, sums + row * PANEL_BYTES, PANEL);
        }
        long inputs = staged;
        for (int first = 0; first < tiled; first += GROUP) {
            int rows = Math.min(GROUP, tiled - first);
            for (int b = 0; b < x.cols() / BLOCK; b++, inputs += rows * RUN_BYTES) {
                multiplyBlock(weights.block(panel, b), inputs, rows, sums + first * PANEL_BYTES);
            }
        }
        if (tiled < x.rows()) {
            weights.multiplyRow(x.rowAddress(tiled), panel, bias, sums + tiled * PANEL_BYTES);
        }
    }

    private static void multiplyBlock(long block, long inputs, int rows, long sums) {
        if (Tiles.EIGHT_ROWS_FIT && rows > 4) {
            Int8Tile8.multiply(block, inputs, sums);
            return;
        }
        for (int row = 0; row < rows; row += 4) {
            Int8Tile4.multiply(block, inputs + row * RUN_BYTES, RUN_BYTES, sums + row * PANEL_BYTES);
        }
    }

    /** How many rows go through tiles. One that would have a tile to itself is faster without. */
    private int tiled() {
        return x.rows() % (Tiles.EIGHT_ROWS_FIT ? 8 : 4) == 1 ? x.rows() - 1 : x.rows();
    }
}
