package dev.antiphon.thinker.generation;

/**
 * How the thinker's budget is divided, in bytes on its device.
 *
 * @param weights of the model, and of its draft model and vision tower where it has them
 * @param kv all the KV caches, once every page is used
 * @param workspace activations, logits and the device's own scratch memory
 * @param graphs set aside for recorded steps, whose memory a GPU's driver takes later
 */
public record MemoryPlan(long budget, long weights, long kv, long workspace, long graphs) {
    public long free() {
        return budget - weights - kv - workspace - graphs;
    }
}
