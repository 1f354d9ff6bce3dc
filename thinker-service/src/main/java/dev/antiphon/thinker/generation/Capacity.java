package dev.antiphon.thinker.generation;

import dev.antiphon.engine.KvCache;
import org.jspecify.annotations.Nullable;

/**
 * How much the thinker takes on at once.
 *
 * @param sequences the most that a step holds
 * @param stepTokens the most tokens in a step; a longer prompt takes several
 * @param pages of the KV cache, shared by all sequences
 * @param context the most tokens in one sequence, which always fits in the cache alone
 */
record Capacity(int sequences, int stepTokens, int pages, int context) {
    private static final long CPU_CACHE_BYTES = 640L << 20;
    private static final long GPU_CACHE_BYTES = 4L << 30;

    /** {@code cacheTokens} is the operator's size for the cache, if any. */
    static Capacity plan(LlamaConfig config, boolean accelerator, @Nullable Integer cacheTokens) {
        long elementsPerToken = 2L * config.layers() * config.kvWidth();
        long affordable = accelerator ? GPU_CACHE_BYTES / Short.BYTES : CPU_CACHE_BYTES / Float.BYTES;
        int sequences = accelerator ? 256 : 16;
        long useful = (long) sequences * config.maxPositions();
        int pages = KvCache.pagesFor(
                cacheTokens != null ? cacheTokens : (int) Math.min(affordable / elementsPerToken, useful));
        return new Capacity(
                sequences,
                accelerator ? 2048 : 128,
                pages,
                Math.min(config.maxPositions(), pages * KvCache.PAGE_TOKENS));
    }
}
