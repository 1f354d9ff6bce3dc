package dev.antiphon.thinker.generation;

import java.util.List;

/**
 * Where a request's time went. Times are wall time.
 *
 * @param prefillNanos from its first step to its first token
 * @param pages those that it held at its end
 * @param drafted for each position of a draft, the rounds that reached it; and so {@code accepted}
 */
public record Report(
        long preprocessNanos,
        long visionNanos,
        long queueNanos,
        long prefillNanos,
        long decodeNanos,
        int pages,
        int preemptions,
        List<Integer> drafted,
        List<Integer> accepted) {}
