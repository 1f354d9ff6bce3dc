package dev.antiphon.thinker.generation;

import java.util.ArrayList;
import java.util.List;

/**
 * How a request has fared so far, in all its sequences. A reader that stops early asks while steps still write.
 * Thread-safe.
 */
final class Progress {
    private final List<Integer> drafted = new ArrayList<>();
    private final List<Integer> accepted = new ArrayList<>();
    private long preprocessNanos;
    private long visionNanos;

    // By System.nanoTime.
    private long preparedAt;
    private long startedAt;
    private long prefilledAt;
    private long advancedAt;

    private boolean started;
    private int pages;
    private int preemptions;

    /** It is ready to be queued. {@code towerNanos} of the time since it {@code began} went on its pictures. */
    synchronized void prepared(long began, long towerNanos) {
        preparedAt = System.nanoTime();
        visionNanos = towerNanos;
        preprocessNanos = Math.max(0, preparedAt - began - towerNanos);
    }

    synchronized void started() {
        if (!started) {
            started = true;
            startedAt = System.nanoTime();
        }
    }

    /** A step has reached the end of a sequence. */
    synchronized void advanced(Sequence sequence) {
        advancedAt = System.nanoTime();
        if (sequence.written() == 0) {
            prefilledAt = advancedAt;
        }
        pages = sequence.pages.size();
        preemptions = Math.max(preemptions, sequence.preemptions());
    }

    synchronized void checked(int drafts, int agreed) {
        for (int position = 0; position < drafts; position++) {
            if (position == drafted.size()) {
                drafted.add(0);
                accepted.add(0);
            }
            drafted.set(position, drafted.get(position) + 1);
            accepted.set(position, accepted.get(position) + (position < agreed ? 1 : 0));
        }
    }

    synchronized Report report() {
        return new Report(
                preprocessNanos,
                visionNanos,
                started ? startedAt - preparedAt : 0,
                prefilledAt - startedAt,
                advancedAt - prefilledAt,
                pages,
                preemptions,
                List.copyOf(drafted),
                List.copyOf(accepted));
    }
}
