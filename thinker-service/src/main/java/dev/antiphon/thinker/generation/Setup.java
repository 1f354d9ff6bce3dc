package dev.antiphon.thinker.generation;

import dev.antiphon.engine.KvType;

/**
 * What serves every request of a model in this process.
 *
 * @param window the most tokens in a draft; 0 with no drafter
 */
public record Setup(KvType kvType, int pages, MemoryPlan memory, String drafter, int window) {}
