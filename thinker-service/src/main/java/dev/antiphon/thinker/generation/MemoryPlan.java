package dev.antiphon.thinker.generation;

import java.util.Locale;
import java.util.Map;

/**
 * How the thinker's budget is divided, in bytes on its device.
 *
 * @param weights of the model, and of its draft model and vision tower where it has them
 * @param kv all the KV caches, once every page is used
 * @param workspace activations, logits and the device's own scratch memory
 * @param graphs set aside for recorded steps, whose memory a GPU's driver takes later
 */
public record MemoryPlan(long budget, long weights, long kv, long workspace, long graphs) {
    static final long MIB = 1 << 20;
    static final long GIB = 1 << 30;

    public long free() {
        return budget - used();
    }

    long used() {
        return weights + kv + workspace + graphs;
    }

    MemoryPlan within(long newBudget) {
        return new MemoryPlan(newBudget, weights, kv, workspace, graphs);
    }

    Map<String, Long> counters() {
        return Map.of(
                "memory_budget_bytes", budget,
                "memory_weights_bytes", weights,
                "memory_kv_bytes", kv,
                "memory_workspace_bytes", workspace,
                "memory_graphs_bytes", graphs,
                "memory_free_bytes", free());
    }

    /** What is used, for people. */
    String parts() {
        return "weights %s, KV %s, workspace %s, graphs %s"
                .formatted(size(weights), size(kv), size(workspace), size(graphs));
    }

    static String size(long bytes) {
        return bytes < 10 * GIB
                ? Math.round((double) bytes / MIB) + " MiB"
                : String.format(Locale.ROOT, "%.1f GiB", (double) bytes / GIB);
    }
}
