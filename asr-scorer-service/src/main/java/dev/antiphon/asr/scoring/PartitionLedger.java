package dev.antiphon.asr.scoring;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The turns of one partition, whose parts may be interleaved. Each turn becomes ready exactly once, whole or with a
 * defect. One thread owns a ledger.
 *
 * @param <C> the content of a part
 */
public final class PartitionLedger<C> {
    /**
     * When to give up on a turn's missing parts.
     *
     * @param patience of waiting at the end of the partition
     * @param records of other turns since its last part, for a reader that never reaches the end
     * @param bytes held for all incomplete turns
     */
    public record Limits(Duration patience, int records, long bytes) {}

    private final Limits limits;
    private final Map<String, PendingTurn<C>> incomplete = new LinkedHashMap<>();
    private final Deque<PendingTurn<C>> ready = new ArrayDeque<>();
    /** In order of their first offsets. */
    private final Deque<PendingTurn<C>> uncommitted = new ArrayDeque<>();

    private Duration waited = Duration.ZERO;
    private long nextOffset;

    public PartitionLedger(Limits limits) {
        this.limits = limits;
    }

    public long nextOffset() {
        return nextOffset;
    }

    public void add(long offset, Part<C> part) {
        PendingTurn<C> turn = incomplete.get(part.turnId());
        if (turn == null) {
            turn = new PendingTurn<>(part.count(), offset);
            incomplete.put(part.turnId(), turn);
            uncommitted.add(turn);
        }
        turn.add(part);
        turn.lastOffset = offset;
        turn.lastArrival = waited;
        if (turn.isComplete()) {
            incomplete.remove(part.turnId());
            ready.add(turn);
        } else if (incomplete.values().stream().mapToLong(held -> held.bytes).sum() > limits.bytes()) {
            incomplete.values().stream()
                    .max(Comparator.comparingLong(held -> held.bytes))
                    .ifPresent(largest -> largest.spoil("its audio does not fit in the scorer's memory"));
        }
        pass(offset);
    }

    /** Moves past a record, such as one that cannot be read. */
    public void pass(long offset) {
        nextOffset = offset + 1;
        giveUpOnOverdue();
    }

    /** Counts time spent listening for records. Time spent scoring does not count, as parts may lie unread then. */
    public void waited(Duration time) {
        waited = waited.plus(time);
        giveUpOnOverdue();
    }

    /** Takes the next turn to report on. */
    public Optional<PendingTurn<C>> takeReady() {
        return Optional.ofNullable(ready.poll());
    }

    /** Call it once the turn's event is safely published. */
    public void reported(PendingTurn<C> turn) {
        turn.markReported();
    }

    /**
     * Where another reader may start: at or before the first part of every unreported turn. It is never between two
     * parts of a reported one either, which that reader would take for a broken turn.
     */
    public long committableOffset() {
        long offset = startOfUnfinishedRun();
        uncommitted.removeIf(turn -> turn.firstOffset < offset);
        return offset;
    }

    /** A run is some turns whose offsets overlap, so a reader must take all of them or none. */
    private long startOfUnfinishedRun() {
        long start = 0;
        long end = -1;
        for (PendingTurn<C> turn : uncommitted) {
            if (turn.firstOffset > end) {
                start = turn.firstOffset;
            }
            if (!turn.reported) {
                return start;
            }
            end = Math.max(end, turn.lastOffset);
        }
        return nextOffset;
    }

    private void giveUpOnOverdue() {
        for (var turns = incomplete.values().iterator(); turns.hasNext(); ) {
            PendingTurn<C> turn = turns.next();
            if (waited.minus(turn.lastArrival).compareTo(limits.patience()) >= 0
                    || nextOffset - 1 - turn.lastOffset >= limits.records()) {
                turns.remove();
                turn.stopWaiting();
                ready.add(turn);
            }
        }
    }
}
