package dev.antiphon.gateway.turn;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a request's time in the thinker went, and what served it. thinker.proto describes each figure.
 *
 * @param speculation null when the thinker has no drafter
 */
public record Summary(
        Times times, Kv kv, Memory memory, @Nullable Speculation speculation) {
    /** In milliseconds. */
    public record Times(double preprocess, double vision, double queue, double prefill, double decode) {}

    public record Kv(String type, int capacityTokens, int pagesTotal, int pagesUsed, int preemptions) {}

    /** In bytes. */
    public record Memory(long budget, long weights, long kv, long workspace, long graphs, long free) {}

    /** The lists count rounds, for each position of the window. */
    public record Speculation(String drafter, int window, int rounds, List<Integer> drafted, List<Integer> accepted) {}
}
