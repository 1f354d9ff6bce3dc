package dev.antiphon.engine.cuda;

import dev.antiphon.engine.cuda.CudaStream.Grid;
import java.util.List;

/**
 * How {@code patches.cu} spreads a product over the GPU.
 *
 * @param splits how many of a block's warps share a patch; the others have the rows below
 */
record Patches(Kernel kernel, int splits, Grid grid) {
    private static final int WARPS = 8;

    private record Size(Kernel kernel, int rows, int outputs) {
        Patches cover(int allRows, int allOutputs, int splits) {
            Grid grid = new Grid(Math.ceilDiv(allOutputs, outputs), Math.ceilDiv(allRows, WARPS / splits * rows), 1);
            return new Patches(kernel, splits, grid);
        }
    }

    private static final Size SMALL = new Size(Kernel.PATCH_8_BY_16, 8, 16);
    private static final Size NARROW = new Size(Kernel.PATCH_16_BY_32, 16, 32);
    private static final Size WIDE = new Size(Kernel.PATCH_16_BY_64, 16, 64);

    /** A grid is at most 65,535 blocks high. */
    static final int MOST_ROWS = 65_535 * WIDE.rows;

    /** The finest cut whose blocks all run at once. Coarser ones load less, but leave multiprocessors idle. */
    static Patches of(int rows, int outputs, int blocksAtOnce) {
        for (Size size : List.of(SMALL, NARROW)) {
            Patches patches = size.cover(rows, outputs, WARPS);
            if (patches.blocks() <= blocksAtOnce) {
                return patches;
            }
        }
        boolean wideFitsBadly = Math.ceilDiv(outputs, NARROW.outputs) % 2 == 1 && outputs < 2 * WIDE.outputs;
        Size size = wideFitsBadly ? NARROW : WIDE;
        Patches patches = size.cover(rows, outputs, WARPS);
        while (patches.blocks() > blocksAtOnce && patches.splits > 1 && patches.grid.y() > 1) {
            patches = size.cover(rows, outputs, patches.splits / 2);
        }
        return patches;
    }

    private long blocks() {
        return (long) grid.x() * grid.y();
    }
}
