package dev.antiphon.gateway.grpc;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Signal;
import dev.antiphon.gateway.turn.Stage;
import dev.antiphon.gateway.turn.Stages;
import dev.antiphon.stage.grpc.OutgoingCall;
import dev.antiphon.stage.grpc.Priorities;
import dev.antiphon.stage.grpc.Unavailable;
import dev.antiphon.stage.trace.TurnContext;
import dev.antiphon.v1.StageDescription;
import io.grpc.ClientCall;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.SynchronizationContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One stream of a turn to one stage, with flow control both ways. While replicas are full or cannot be reached it moves
 * on to the next, and says again what it has said. All state belongs to one synchronization context.
 *
 * @param <I> the gateway's messages
 * @param <O> the stage's
 */
class StageStream<I, O> implements Stages.Link {
    /** One of the stages' methods, and how to read what it streams. */
    record Route<I, O>(Stage stage, Replicas replicas, MethodDescriptor<I, O> method, Function<O, Signal> translate) {}

    /** Ten seconds' worth. A refusal after so many ends a wait in the replica's line. */
    static final int HEARTBEATS_OF_A_WAIT = 50;

    private final Route<I, O> route;
    private final Consumer<Signal> signals;
    private final TurnContext turn = TurnContext.current();
    private final Candidates candidates;
    private final SynchronizationContext context = new SynchronizationContext((_, fault) -> broke(fault));
    private final Deque<I> unsent = new ArrayDeque<>();
    /** Kept for the next replica, until this one has begun to answer. */
    private final List<I> sent = new ArrayList<>();

    private volatile boolean backedUp;
    private volatile @Nullable StageDescription answerer;
    private volatile @Nullable Replica lastTried;
    private @Nullable Try current;
    private @Nullable BlockingQueue<Boolean> writer;
    private boolean answered;
    private boolean finishing;

    StageStream(Route<I, O> route, Candidates candidates, I first, Consumer<Signal> signals) {
        this.route = route;
        this.signals = signals;
        this.candidates = candidates;
        unsent.add(first);
        String none = route.replicas().all().isEmpty() ? "none of its names has an address" : "no replica answers";
        context.execute(() -> tryNext(Status.UNAVAILABLE.withDescription(none)));
    }

    /** Does nothing once the stream is finishing or over. */
    final void write(I message) {
        context.execute(() -> {
            if (current != null && !finishing) {
                unsent.add(message);
                current.pump();
            }
        });
    }

    /** Closes the gateway's side, after all that was written. */
    public final void finish() {
        context.execute(() -> {
            finishing = true;
            if (current != null) {
                current.pump();
            }
        });
    }

    /** The one method that waits: until all that was written has left. False if the stream is over. */
    final boolean awaitRoom() throws InterruptedException {
        BlockingQueue<Boolean> answer = new ArrayBlockingQueue<>(1);
        context.execute(() -> {
            writer = answer;
            wakeWriter();
        });
        return answer.take();
    }

    private void wakeWriter() {
        if (writer != null && (current == null || unsent.isEmpty())) {
            writer.add(current != null);
            writer = null;
        }
    }

    public final boolean isBackedUp() {
        return backedUp;
    }

    @Override
    public final void resume() {
        context.execute(() -> {
            if (current != null) {
                current.resume();
            }
        });
    }

    @Override
    public final void cancel() {
        context.execute(() -> {
            if (current != null) {
                current.call.cancel("the turn has ended", null);
                current = null;
            }
        });
    }

    @Override
    public final void lost() {
        lastTried().ifPresent(Replica::fellSilent);
        context.execute(() -> {
            if (current != null) {
                current.pass.failed(Status.DEADLINE_EXCEEDED);
            }
        });
        cancel();
    }

    @Override
    public final Optional<Stages.Model> model() {
        return Optional.ofNullable(answerer).map(stage -> new Stages.Model(stage.getModel(), stage.getRevision()));
    }

    @Override
    public final Optional<String> replica() {
        return lastTried().map(Replica::address);
    }

    /** The replica in use, or the last that was. */
    final Optional<Replica> lastTried() {
        return Optional.ofNullable(lastTried);
    }

    private void tryNext(Status last) {
        candidates.refused(last);
        Optional<Candidates.Choice> next = candidates.next();
        if (next.isPresent()) {
            sent.reversed().forEach(unsent::addFirst);
            sent.clear();
            current = new Try(next.get().replica(), next.get().pass());
            lastTried = current.replica;
            current.start();
        } else {
            signals.accept(new Signal.Failed(Statuses.failure(route.stage(), candidates.verdict(last))));
        }
    }

    private void broke(Throwable fault) {
        signals.accept(new Signal.Failed(new Failure(
                Failure.Reason.STAGE_FAILED,
                route.stage(),
                "the stream to the " + route.stage() + " broke: " + fault)));
    }

    /** The call to one replica. */
    private final class Try extends ClientCall.Listener<O> {
        private final Replica replica;
        private final Guard.Pass pass;
        private final ClientCall<I, O> call;
        private boolean halfClosed;
        private boolean asked;
        private int heartbeats;

        Try(Replica replica, Guard.Pass pass) {
            this.pass = pass;
            this.replica = replica;
            call = new OutgoingCall<>(turn, replica.channel(), replica.address(), route.method());
        }

        void start() {
            call.start(this, Priorities.headers(candidates.priority()));
            resume();
            pump();
        }

        void resume() {
            if (!asked) {
                asked = true;
                call.request(1);
            }
        }

        void pump() {
            // A call with a single request is never told that it is ready.
            while (!unsent.isEmpty()
                    && (call.isReady() || route.method().getType().clientSendsOneMessage())) {
                I message = unsent.remove();
                if (!answered) {
                    sent.add(message);
                }
                call.sendMessage(message);
            }
            boolean cleared = backedUp && unsent.isEmpty();
            backedUp = !unsent.isEmpty();
            if (cleared && route.stage() == Stage.CODEC2WAV) {
                // The turn stopped reading its talker for this, and would otherwise notice only at its next tick.
                signals.accept(new Signal.Alive());
            }
            wakeWriter();
            if (finishing && unsent.isEmpty() && !halfClosed) {
                halfClosed = true;
                call.halfClose();
            }
        }

        @Override
        public void onReady() {
            whileCurrent(this::pump);
        }

        @Override
        public void onMessage(O message) {
            whileCurrent(() -> {
                Signal signal = route.translate().apply(message);
                asked = false;
                if (signal instanceof Signal.Alive) {
                    heartbeats++;
                } else if (!answered) {
                    answered = true;
                    pass.answered();
                    answerer = replica.lastDescription().orElse(null);
                    sent.clear();
                }
                signals.accept(signal);
            });
        }

        @Override
        public void onClose(Status reported, Metadata trailers) {
            Status status = Statuses.corrected(reported);
            pass.closed(status, trailers);
            whileCurrent(() -> {
                current = null;
                backedUp = false;
                if (status.isOk()) {
                    signals.accept(new Signal.Closed());
                } else if (didNothing(status, trailers) && !hasWaitedInVain(status)) {
                    tryNext(status);
                } else {
                    signals.accept(new Signal.Failed(Statuses.failure(route.stage(), status)));
                }
                wakeWriter();
            });
        }

        /** Only then can another replica take the same attempt: a thinker that began may have handed text over. */
        private boolean didNothing(Status status, Metadata trailers) {
            return switch (status.getCode()) {
                case RESOURCE_EXHAUSTED -> !answered;
                case UNAVAILABLE ->
                    Unavailable.of(trailers).equals(Optional.of(Unavailable.DRAINING))
                            || call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR) == null;
                default -> false;
            };
        }

        /** It would otherwise wait as long again in the line of every other replica. */
        private boolean hasWaitedInVain(Status status) {
            return status.getCode() == Status.Code.RESOURCE_EXHAUSTED && heartbeats >= HEARTBEATS_OF_A_WAIT;
        }

        private void whileCurrent(Runnable action) {
            context.execute(() -> {
                if (equals(current)) {
                    action.run();
                }
            });
        }
    }
}
