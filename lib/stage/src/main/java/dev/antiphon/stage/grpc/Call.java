package dev.antiphon.stage.grpc;

import com.google.protobuf.MessageLite;
import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.stage.flow.Source;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One streaming call, as its handler sees it. The methods that wait are for the handler's thread, never a compute
 * thread.
 *
 * @param <I> the client's messages
 * @param <O> the stage's
 */
public final class Call<I extends MessageLite, O> {
    /** How long a client may neither read nor write. */
    static final Duration PATIENCE = Duration.ofMinutes(5);

    private final String stage;
    private final ServerCallStreamObserver<O> responses;
    private final O heartbeat;
    private final Pacing pacing = new Pacing(System::nanoTime);
    private final Inbox<I> inbox;
    private final Admission.Ticket ticket;
    /** Guards {@link #responses}, which is not safe to share, and {@link #ended}. */
    private final Object writing = new Object();

    private volatile @Nullable Thread handler;
    private volatile boolean cancelled;
    private boolean ended;

    Call(String stage, ServerCallStreamObserver<O> responses, O heartbeat, Admission.Ticket ticket) {
        this.ticket = ticket;
        this.stage = stage;
        this.responses = responses;
        this.heartbeat = heartbeat;
        inbox = new Inbox<>(pacing, () -> responses.request(1));
    }

    /** Takes one of {@code slots} until the call ends, or refuses the call at once with RESOURCE_EXHAUSTED. */
    public void occupy(Semaphore slots) {
        ticket.occupy(slots);
    }

    /**
     * For speech: waits until the process can make it in real time beside what it has promised others, or refuses the
     * call with RESOURCE_EXHAUSTED. It is not {@code paced} if it goes into a file.
     */
    public void awaitSeat(Source source, boolean paced) throws InterruptedException {
        ticket.awaitSeat(source, paced);
    }

    /** The message that opens the stream. */
    public I first() throws InterruptedException, TimeoutException {
        I first = next();
        if (first == null) {
            throw Status.INVALID_ARGUMENT
                    .withDescription("the stream was closed before its first message")
                    .asRuntimeException();
        }
        return first;
    }

    /** The client's next message, or null once it has closed its side. Credit goes to {@link #pacing} instead. */
    public @Nullable I next() throws InterruptedException, TimeoutException {
        return inbox.take();
    }

    /** Always holds the client's latest credit, the opening message's included. Closing lifts its limit. */
    public Pacing pacing() {
        return pacing;
    }

    /** Waits until the client can take more, so that nothing queues beyond the transport's own small buffer. */
    public void send(O message) throws InterruptedException, TimeoutException {
        ticket.sent(message);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        synchronized (writing) {
            while (!cancelled && !ended && !responses.isReady()) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    throw new TimeoutException("the client read nothing for " + PATIENCE.toSeconds() + " s");
                }
                TimeUnit.NANOSECONDS.timedWait(writing, left);
            }
            if (cancelled || ended) {
                throw new CancellationException("the call is over");
            }
            responses.onNext(message);
        }
    }

    /** For any thread, and cheap enough to poll between chunks of compute. */
    public boolean cancelled() {
        return cancelled;
    }

    StreamObserver<I> start(Runnable life) {
        Thread thread = Thread.ofVirtual().name(stage + "-call").unstarted(life);
        handler = thread;
        responses.disableAutoRequest();
        responses.setOnCancelHandler(this::cancel);
        responses.setOnReadyHandler(() -> {
            synchronized (writing) {
                writing.notifyAll();
            }
        });
        responses.request(1);
        thread.start();
        return inbox;
    }

    /** A client that is not reading has unread messages as proof of life. */
    void beat() {
        synchronized (writing) {
            if (!cancelled && !ended && responses.isReady()) {
                responses.onNext(heartbeat);
            }
        }
    }

    void cancel() {
        cancelled = true;
        Thread thread = handler;
        if (thread != null) {
            thread.interrupt();
        }
    }

    /** The slot is free before the client hears, so that its next call finds room. */
    void end(Status status, Metadata trailers) {
        ticket.release();
        synchronized (writing) {
            ended = true;
            if (status.isOk() && !cancelled) {
                responses.onCompleted();
            } else {
                responses.onError((cancelled ? Status.CANCELLED : status).asRuntimeException(trailers));
            }
        }
    }

    void awaitEnd(Duration limit) throws InterruptedException {
        Thread thread = handler;
        if (thread != null && thread.isAlive()) {
            thread.join(limit);
        }
    }
}
