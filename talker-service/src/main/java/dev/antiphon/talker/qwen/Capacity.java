package dev.antiphon.talker.qwen;

import dev.antiphon.engine.Device;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvType;

/**
 * What a talker allocates for.
 *
 * @param rows the most utterances in one step
 * @param frames the most that are made of each for one read-back
 * @param promptRows the most positions that one step computes, of prompts and of what was preempted
 * @param positions the most in one utterance
 * @param graphs whether steps are recorded, for batches padded to a few sizes
 */
record Capacity(int rows, int frames, int promptRows, int pages, int positions, KvType kvType, boolean graphs) {
    /** About 44 minutes of speech, in 3.8 GB at the published sizes. */
    private static final int GPU_KV_TOKENS = 32_768;

    /** @param kvTokens 0 for the device's default */
    static Capacity of(Device device, QwenConfig config, int turns, int frames, int kvTokens) {
        boolean gpu = device.isAccelerator();
        int usual = gpu ? Math.max(GPU_KV_TOKENS, config.maxPositions()) : config.maxPositions();
        int pages = KvCache.pagesFor(kvTokens > 0 ? kvTokens : usual);
        return new Capacity(
                Math.min(turns, gpu ? 64 : 8),
                frames,
                gpu ? 512 : 64,
                pages,
                (int) Math.min(config.maxPositions(), (long) pages * KvCache.PAGE_TOKENS),
                gpu ? KvType.BFLOAT16 : KvType.FLOAT32,
                gpu);
    }

    /** How many rows run for a batch of this many. */
    int bucket(int batch) {
        return graphs ? Math.min(rows, Integer.highestOneBit(2 * batch - 1)) : batch;
    }
}
