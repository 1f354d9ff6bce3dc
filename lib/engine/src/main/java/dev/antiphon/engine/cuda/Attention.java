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
    /** The warps in a block, as in {@code attention.cu}. */
    static final int WARPS = 4;

    private static final int NARROW = 64;
    private static final int WIDE = 128;
    private static final int SHARE_BYTES = 3 * Float.BYTES;
    private static final int MOST_SHARES = 16;

    private final CudaStream stream;
    private final int blocksToFillGpu;
    private final long shareScratch;

    Attention(CudaStream stream, int multiprocessors) {
        this.stream = stream;
        blocksToFillGpu = 2 * multiprocessors;
        shareScratch = stream.allocate(scratchBytes(multiprocessors));
    }

    static long scratchBytes(int multiprocessors) {
        return 2L * multiprocessors * WIDE * SHARE_BYTES;
    }

    static long cacheBytes(int pages, int heads, int headSize, KvType type) {
        return pages * pageBytes(heads, width(headSize), type);
    }

    CudaKvCache cache(int pages, int heads, int headSize, KvType type) {
        Shapes.require(type == KvType.BFLOAT16 || type == KvType.FP8, "a GPU has no KV cache of " + type.label());
        if (headSize > WIDE) {
            throw new DeviceException(
                    "the CUDA back end takes attention heads of up to " + WIDE + " elements, not " + headSize);
        }
        return new CudaKvCache(
                stream.allocate(cacheBytes(pages, heads, headSize, type)),
                pages,
                heads,
                headSize,
                width(headSize),
                type);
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

    void attend(Tensor queries, KvRows rows, CudaKvCache cache, Tensor out) {
        int heads = queries.cols() / cache.headSize();
        boolean narrow = cache.width() == NARROW;
        // Lengths are known only on the GPU, so the page table's width stands in for them.
        int usefulShares = Math.min(MOST_SHARES, Math.ceilDiv(rows.pageTable().cols(), WARPS));
        int shares = Math.min(usefulShares, blocksToFillGpu / Math.max(1, rows.count() * heads));
        if (shares > 1) {
            Kernel kernel = narrow ? Kernel.ATTEND_SHARES_64 : Kernel.ATTEND_SHARES_128;
            stream.launch(kernel, new Grid(rows.count(), heads, shares), queries, rows, cache, shareScratch);
            stream.launch(Kernel.MERGE_SHARES, out.size(), shareScratch, shares, out);
        } else {
            Kernel kernel = narrow ? Kernel.ATTEND_64 : Kernel.ATTEND_128;
            stream.launch(kernel, new Grid(rows.count(), heads, 1), queries, rows, cache, out);
        }
    }
}
