package dev.antiphon.eval.result;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The server that a run measures. It holds no key, address, user name or home path.
 *
 * @param build differs whenever the server's code does
 * @param commit empty where the server was not built from a repository
 * @param scorer the model that hears the speech; null for a server with none
 * @param detector what finds the ends of live turns
 * @param replicas in a fixed order
 */
public record Setup(String build, String commit, @Nullable Model scorer, String detector, List<Replica> replicas) {
    /** Its weights are SHA-256 by file name. */
    public record Model(String name, String revision, Map<String, String> weights) {}

    /**
     * One running copy of a stage.
     *
     * @param hardware the processor and its cores, or the GPU
     * @param settings those that change its output or its speed
     */
    public record Replica(
            String stage, String build, Model model, String device, String hardware, Map<String, String> settings) {}
}
