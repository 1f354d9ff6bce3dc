package dev.antiphon.thinker.generation;

import java.util.ArrayList;
import java.util.List;

/** How a sequence has fared so far. A reader that stops early asks while steps still write. Thread-safe. */
final class Progress {
    private final List<Integer> drafted = new ArrayList<>();
    private final List<Integer> accepted = new ArrayList<>();

    // By System.nanoTime.
    private long queuedAt;
    private long startedAt;
    private long firstDrawAt;
    private long lastDrawAt;

    private boolean started;
    private int pages;
    private int preemptions;

    synchronized void queued() {
        queuedAt = System.nanoTime();
    }

    synchronized void started() {
        if (!started) {
            started = true;
            startedAt = System.nanoTime();
        }
    }

    /** A step has reached the sequence's end. */
    synchronized void advanced(int pagesHeld, int preemptionsSoFar) {
        lastDrawAt = System.nanoTime();
        if (pages == 0) {
            firstDrawAt = lastDrawAt;
        }
        pages = pagesHeld;
        preemptions = preemptionsSoFar;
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

    /** Once it has advanced. */
    synchronized Report.Work work() {
        return new Report.Work(
                startedAt - queuedAt,
                firstDrawAt - startedAt,
                lastDrawAt - firstDrawAt,
                pages,
                preemptions,
                List.copyOf(drafted),
                List.copyOf(accepted));
    }
}
