package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.layers.DecoderStack;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How much the thinker takes on at once.
 *
 * @param sequences the most that a step holds
 * @param stepTokens the most tokens in a step; a longer prompt takes several
 * @param pages of the KV cache, shared by all sequences
 * @param context the most tokens in one sequence, which always fits in the cache alone
 * @param kvType null for the device's most exact
 */
record Capacity(
        int sequences,
        int stepTokens,
        int pages,
        int context,
        @Nullable KvType kvType) {
    Capacity(int sequences, int stepTokens, int pages, int context) {
        this(sequences, stepTokens, pages, context, null);
    }

    static Capacity of(int pages, int maxPositions, KvType kvType, boolean accelerator) {
        int context = Math.min(maxPositions, pages * KvCache.PAGE_TOKENS);
        return new Capacity(accelerator ? 256 : 16, accelerator ? 2048 : 128, pages, context, kvType);
    }

    int cacheTokens() {
        return pages * KvCache.PAGE_TOKENS;
    }

    DecoderStack.Room room(Backend backend) {
        return new DecoderStack.Room(
                stepTokens, pages, context, Objects.requireNonNullElse(kvType, backend.widestKvType()));
    }
}
