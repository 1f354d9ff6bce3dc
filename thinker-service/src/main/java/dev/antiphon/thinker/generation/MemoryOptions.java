package dev.antiphon.thinker.generation;

import dev.antiphon.engine.KvType;
import org.jspecify.annotations.Nullable;

/**
 * What an operator may say of the thinker's memory. What is null is chosen for the model and the device.
 *
 * @param budget in bytes
 * @param cacheTokens the size of the KV cache
 */
public record MemoryOptions(
        @Nullable Long budget,
        @Nullable Integer cacheTokens,
        @Nullable KvType kvType) {}
