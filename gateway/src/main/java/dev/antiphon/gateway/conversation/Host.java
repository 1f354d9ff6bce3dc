package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.gateway.turn.Turns;
import java.util.function.Consumer;

/** A conversation's clock, and its way to the stages. No method waits, and none calls back before it has returned. */
public interface Host {
    /** A live turn. */
    interface Job {
        /** From now on it is counted and scored, and its audio is taken to be playing. */
        void release(Origin origin);

        /** Says how far it got. Nothing more of it is delivered. */
        Outcome cancel();
    }

    /** Something that is to happen later. */
    interface Alarm {
        void cancel();
    }

    /** Monotonic. */
    long nowMs();

    Alarm after(long delayMs, Runnable action);

    /** The last event is the {@link Outcome}. */
    Job start(String turnId, Task task, Consumer<TurnEvent> events);

    /** For work that is no response's. */
    default Job start(Task task, Consumer<TurnEvent> events) {
        return start(Turns.newId(), task, events);
    }

    /** Whether the stages can spare time for work that nobody waits for yet. */
    boolean hasRoomToSpare();

    /** Whether an early start may go on from the transcript to the reply. A remote thinker's may be paid for. */
    boolean mayGuess();

    void count(EarlyStart step);
}
