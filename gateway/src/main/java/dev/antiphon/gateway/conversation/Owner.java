package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.Tenant;
import dev.antiphon.gateway.turn.Turn;
import dev.antiphon.gateway.turn.TurnEvent;
import dev.antiphon.gateway.turn.Turns;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Lets one thread at a time into a conversation: the socket's, a turn's or an alarm's. Each does its own step there and
 * then, so nothing queues, and a turn that is faster than its conversation waits for it.
 */
public final class Owner implements Host {
    /**
     * What all conversations share.
     *
     * @param quietBelowTurns there is room to spare while fewer turns than this are running, and {@code stagesHaveRoom}
     */
    public record Setup(
            Turns turns,
            int quietBelowTurns,
            BooleanSupplier stagesHaveRoom,
            BooleanSupplier mayGuess,
            Consumer<EarlyStart> counter) {}

    private final Setup setup;
    private final Lineage lineage = new Lineage();
    private final Tenant tenant;
    private final Consumer<RuntimeException> onFault;

    /** Whether a reply has begun to come. From then on its turns outrank new ones. */
    private boolean ongoing;

    /** Creates an owner that reports an unexpected fault of any step to {@code onFault}. */
    public Owner(Setup setup, Tenant tenant, Consumer<RuntimeException> onFault) {
        this.setup = setup;
        this.tenant = tenant;
        this.onFault = onFault;
    }

    public synchronized void run(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            onFault.accept(e);
        }
    }

    @Override
    public long nowMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    @Override
    public Alarm after(long delayMs, Runnable action) {
        Gate gate = new Gate();
        Thread sleeper = Thread.ofVirtual().name("conversation-alarm").start(() -> {
            try {
                Thread.sleep(Math.max(0, delayMs));
                gate.pass(action);
            } catch (InterruptedException cancelled) {
                Thread.currentThread().interrupt();
            }
        });
        return () -> {
            gate.shut = true;
            if (!sleeper.equals(Thread.currentThread())) {
                sleeper.interrupt();
            }
        };
    }

    @Override
    public Job start(String turnId, Task task, Consumer<TurnEvent> events) {
        Turn turn = lineage.start(task, () -> setup.turns().startLive(turnId, task, tenant, ongoing));
        Gate gate = new Gate();
        Thread.ofVirtual().name("conversation-turn").start(turn.context().wrap(() -> drive(turn, gate, events)));
        return new Job() {
            @Override
            public void release(Origin origin) {
                lineage.answered();
                turn.release(origin);
            }

            @Override
            public Outcome cancel() {
                gate.shut = true;
                lineage.cancelled(turn);
                return turn.cancel();
            }
        };
    }

    @Override
    public boolean hasRoomToSpare() {
        return setup.turns().isQuieterThan(setup.quietBelowTurns())
                && setup.stagesHaveRoom().getAsBoolean();
    }

    @Override
    public boolean mayGuess() {
        return setup.mayGuess().getAsBoolean();
    }

    @Override
    public void count(EarlyStart step) {
        setup.counter().accept(step);
    }

    private void drive(Turn turn, Gate gate, Consumer<TurnEvent> events) {
        try (turn) {
            Optional<TurnEvent> next;
            do {
                next = turn.advance();
                next.ifPresent(event -> gate.pass(() -> {
                    ongoing |= event instanceof TurnEvent.Text || event instanceof TurnEvent.Sound;
                    events.accept(event);
                }));
            } while (!(next.orElse(null) instanceof Outcome));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Shut from within a step, it stops even a thread that is already waiting to get in. */
    private final class Gate {
        boolean shut;

        void pass(Runnable step) {
            run(() -> {
                if (!shut) {
                    step.run();
                }
            });
        }
    }
}
