package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.Outcome.Ending;
import dev.antiphon.gateway.turn.Stages.AttemptId;
import dev.antiphon.stage.trace.TurnContext;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One turn. Its listener drives it by calling {@link #advance}, so a slow listener slows this turn and no other. Any
 * thread may cancel it.
 *
 * <pre>
 * PREPARING  recordings are transcribed while a talker is found    to REPLYING or ENDED
 * REPLYING   text flows to the talker, and audio to the listener   to ENDED
 * ENDED      once: completed, cancelled or failed; every stream is closed
 * </pre>
 *
 * <p>A live turn is paced by its listener's playback, and is neither counted nor scored until it is {@link #release
 * released}.
 */
public final class Turn implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Turn.class);

    /** The longest wait of one step, and the most that a step counts towards a deadline, however long it took. */
    static final Duration TICK = Duration.ofMillis(100);

    record Wiring(Stages stages, Links links, Mailbox mailbox) {}

    /** Keeps count of turns. It must not wait. */
    interface Ledger {
        /** The turn has become one that counts. */
        void opened();

        /** How long a turn that counts took to its first token. */
        void wrote(Duration firstToken);

        void tookOver(Stage stage);

        /** Of every turn. */
        void stopped(Outcome outcome);

        /** Of a turn that counts, once it has also stopped. */
        void closed(Outcome outcome, Origin origin);
    }

    /** A live turn's listener is a person in a conversation. */
    record Request(Task task, long requestedAt, boolean live) {}

    private final AttemptId id;
    private final Turns.Setup setup;
    private final Ledger ledger;
    private final Mailbox mailbox = new Mailbox();
    private final Exchange exchange;
    private final TurnTrace trace;

    /** Null until it is released. */
    private @Nullable Origin origin;

    /** Null until it has ended. */
    private @Nullable Outcome outcome;

    Turn(AttemptId id, Request request, Turns.Setup setup, Ledger ledger) {
        this.id = id;
        this.setup = setup;
        this.ledger = ledger;
        trace = new TurnTrace(id.turn(), request, setup.nanoClock());
        exchange = new Exchange(id, request, setup, mailbox, ledger::tookOver);
    }

    public String id() {
        return id.turn();
    }

    /** For a thread that works on the turn's behalf. */
    public TurnContext context() {
        return trace.context;
    }

    /** Takes one step, which waits a tenth of a second at most. After the end it gives the outcome, and nothing else. */
    public Optional<TurnEvent> advance() throws InterruptedException {
        return advance(TICK);
    }

    Optional<TurnEvent> advance(Duration patience) throws InterruptedException {
        synchronized (this) {
            if (exchange.isDone()) {
                end(Ending.COMPLETED, null);
            }
            if (outcome != null) {
                return Optional.of(outcome);
            }
        }
        long before = setup.nanoClock().getAsLong();
        Mailbox.Letter letter = mailbox.take(patience);
        long waited = Math.min(setup.nanoClock().getAsLong() - before, TICK.toNanos());
        return Optional.ofNullable(step(letter, Duration.ofNanos(waited)));
    }

    /** Adds whole code points to the text of a {@link Task.Dictate}, from any thread. It does not wait. */
    public synchronized void dictate(String more) {
        if (outcome == null) {
            exchange.dictate(more);
        }
    }

    /** The turn completes once all that was dictated has been spoken. */
    public synchronized void endDictation() {
        if (outcome == null) {
            exchange.endDictation();
        }
    }

    /** The words that have been timed since the last call. Each precedes its audio, but estimates follow it all. */
    public synchronized List<TimedWord> takeWords() {
        return exchange.takeWords();
    }

    /** Cancels the turn in every stage, unless it has ended. */
    @Override
    public synchronized void close() {
        end(Ending.CANCELLED, null);
    }

    /** Closes the turn, and says how far it got. */
    public synchronized Outcome cancel() {
        close();
        trace.dropped();
        return Objects.requireNonNull(outcome);
    }

    /** From now on the turn counts, and its listener plays its audio. It may have ended already. */
    public synchronized void release(Origin origin) {
        if (this.origin != null) {
            return;
        }
        this.origin = origin;
        ledger.opened();
        trace.released(origin);
        if (outcome != null) {
            settle(outcome);
        } else {
            exchange.release();
        }
    }

    synchronized void start() {
        try (var _ = context().enter()) {
            exchange.start();
        } catch (RuntimeException e) {
            fail(e, Stage.THINKER);
        }
    }

    /** In place of {@link #start}. */
    synchronized void refuse(Failure failure) {
        end(Ending.FAILED, failure);
    }

    private synchronized @Nullable TurnEvent step(Mailbox.@Nullable Letter letter, Duration waited) {
        if (outcome != null) {
            return outcome;
        }
        try (var _ = context().enter()) {
            return trace.saw(exchange.step(letter, waited));
        } catch (RuntimeException e) {
            fail(e, letter == null ? Stage.THINKER : letter.from());
            return outcome;
        }
    }

    private void fail(RuntimeException cause, Stage suspect) {
        if (cause instanceof TurnAborted aborted) {
            end(Ending.FAILED, aborted.failure);
        } else {
            context().run(() -> LOG.error("The turn met an unexpected fault", cause));
            end(Ending.FAILED, new Failure(Reason.STAGE_FAILED, suspect, "the turn failed: " + cause.getMessage()));
        }
    }

    private void end(Ending ending, @Nullable Failure failure) {
        if (outcome != null) {
            return;
        }
        outcome = exchange.end(ending, failure);
        ledger.stopped(outcome);
        settle(outcome);
    }

    private void settle(Outcome ended) {
        try (var _ = context().enter()) {
            if (origin != null) {
                Optional.ofNullable(trace.firstToken()).ifPresent(ledger::wrote);
                ledger.closed(ended, origin);
            }
        } finally {
            trace.settle(ended);
        }
    }
}
