package dev.antiphon.engine.cuda;

import dev.antiphon.engine.DeviceException;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Shapes;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.cuda.CudaStream.Grid;

/** Makes KV caches, and chooses how {@code attention.cu} spreads a batch over the GPU. */
final class Attention {
    // As in attention.cu: the most queries in a block, and the fewest tokens that are worth a block of their own.
    private static final int GROUP = 8;
    private static final int SHARE_TOKENS = 256;

    private static final int NARROW = 64;
    private static final int WIDE = 128;
    private static final int BLOCK_SHARE_BYTES = GROUP * WIDE * 3 * Float.BYTES;
    private static final int MOST_SHARES = 16;

    private final CudaStream stream;
    private final int blocksToFillGpu;
    private final long shareScratch;
    private final long arrivals;

    Attention(CudaStream stream, int multiprocessors) {
        this.stream = stream;
        blocksToFillGpu = 2 * multiprocessors;
        shareScratch = stream.allocate(scratchBytes(multiprocessors));
        arrivals = shareScratch + (long) blocksToFillGpu * BLOCK_SHARE_BYTES;
    }

    static long scratchBytes(int multiprocessors) {
        return 2L * multiprocessors * (BLOCK_SHARE_BYTES + Integer.BYTES);
    }

    static long cacheBytes(int pages, int heads, int headSize, KvType type) {
        return pages * pageBytes(heads, width(headSize), type);
    }

    CudaKvCache cache(int pages, int heads, int headSize, KvType type) {
        Shapes.require(type == KvType.BFLOAT16 || type == KvType.FP8, "a GPU has no KV cache of " + type.label());
        requireFit(headSize);
        return new CudaKvCache(
                stream.allocate(cacheBytes(pages, heads, headSize, type)),
                pages,
                heads,
                headSize,
                width(headSize),
                type);
    }

    private static void requireFit(int headSize) {
        if (headSize > WIDE) {
            throw new DeviceException(
                    "the CUDA back end takes attention heads of up to " + WIDE + " elements, not " + headSize);
        }
    }

    private static int width(int headSize) {
        return headSize <= NARROW ? NARROW : WIDE;
    }

    void copyPage(CudaKvCache cache, int from, int to) {
        long bytes = pageBytes(cache.heads(), cache.width(), cache.type());
        if (from != to) {
            stream.copy(cache.address() + from * bytes, cache.address() + to * bytes, bytes);
        }
    }

    private static long pageBytes(int heads, int width, KvType type) {
        int scaleBytes = type == KvType.FP8 ? Float.BYTES : 0;
        return 2L * heads * KvCache.PAGE_TOKENS * (width * type.bytes() + scaleBytes);
    }

    void attendRelative(Tensor heads, Tensor nearby, Tensor out) {
        int headSize = nearby.cols() / 2;
        requireFit(headSize);
        stream.launch(Kernel.ATTEND_RELATIVE, out.size() / headSize * Kernel.WARP, heads, nearby, out);
    }

    /** Where there are many rows a block takes several, and where there are few, several blocks share a row's keys. */
    void attend(Tensor queries, KvRows rows, CudaKvCache cache, Tensor out) {
        int headsSharing = queries.cols() / cache.headSize() / cache.heads();
        int blocksAcross = cache.heads() * Math.ceilDiv(headsSharing, GROUP);
        int blocks = Math.max(1, rows.count() * blocksAcross);
        int blockRows = Math.clamp(blocks / (2 * blocksToFillGpu), 1, Math.max(1, GROUP / headsSharing));
        // Lengths are known only on the GPU, so the page table's width stands in for them.
        int usefulShares = Math.ceilDiv(rows.pageTable().cols() * KvCache.PAGE_TOKENS, SHARE_TOKENS);
        int shares = Math.clamp(Math.min(usefulShares, blocksToFillGpu / blocks), 1, MOST_SHARES);
        Kernel kernel = cache.width() == NARROW ? Kernel.ATTEND_64 : Kernel.ATTEND_128;
        Grid grid = new Grid(Math.ceilDiv(rows.count(), blockRows), blocksAcross, shares);
        stream.launch(kernel, grid, queries, rows, cache, blockRows, shareScratch, arrivals, out);
    }
}
