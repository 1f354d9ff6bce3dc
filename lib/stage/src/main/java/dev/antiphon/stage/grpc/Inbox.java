package dev.antiphon.stage.grpc;

import com.google.protobuf.MessageLite;
import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.v1.Credit;
import dev.antiphon.v1.DecodeRequest;
import dev.antiphon.v1.SpeakRequest;
import dev.antiphon.v1.TranscribeRequest;
import io.grpc.stub.StreamObserver;
import java.util.ArrayDeque;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A client's messages on their way from the transport's thread to the handler's. It reads well ahead of the handler,
 * because the credit that a paused handler waits for comes behind the frames that it has not taken.
 */
final class Inbox<I extends MessageLite> implements StreamObserver<I> {
    /** About two minutes of Piper's frames. */
    private static final int MAX_BYTES = 8 << 20;

    /** About one of Whisper's windows. No credit comes behind audio. */
    private static final int MAX_AUDIO_BYTES = 1 << 20;

    /** Counted for each message, so that empty ones fill the queue too. */
    private static final int OVERHEAD_BYTES = 64;

    private final Pacing pacing;
    private final Runnable requestAnother;
    private final Queue<I> messages = new ArrayDeque<>();
    private long bytes;
    private boolean paused;
    private boolean closed;

    Inbox(Pacing pacing, Runnable requestAnother) {
        this.pacing = pacing;
        this.requestAnother = requestAnother;
    }

    @Override
    public void onNext(I message) {
        switch (message) {
            case SpeakRequest speak when speak.hasCredit() -> credit(speak.getCredit());
            case DecodeRequest decode when decode.hasCredit() -> credit(decode.getCredit());
            case SpeakRequest speak
            when speak.hasOpen() -> open(message, speak.getOpen().getCredit());
            case DecodeRequest decode
            when decode.hasOpen() -> open(message, decode.getOpen().getCredit());
            default -> add(message);
        }
    }

    @Override
    public void onError(Throwable cancellation) {
        // The call's cancel handler interrupts whoever waits here.
    }

    @Override
    public synchronized void onCompleted() {
        pacing.liftLimit();
        closed = true;
        notifyAll();
    }

    synchronized @Nullable I take() throws InterruptedException, TimeoutException {
        long deadline = System.nanoTime() + Call.PATIENCE.toNanos();
        while (messages.isEmpty() && !closed) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                throw new TimeoutException("the client sent nothing for " + Call.PATIENCE.toSeconds() + " s");
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        I message = messages.poll();
        if (message != null) {
            bytes -= message.getSerializedSize() + OVERHEAD_BYTES;
            if (paused) {
                readOnIfRoom();
            }
        }
        return message;
    }

    private void credit(Credit credit) {
        pace(credit);
        requestAnother.run();
    }

    private void open(I message, Credit credit) {
        pace(credit);
        add(message);
    }

    private void pace(Credit credit) {
        pacing.update(
                credit.hasBufferedMs() ? unsigned(credit.getBufferedMs()) : OptionalLong.empty(),
                credit.hasLimitMs() ? unsigned(credit.getLimitMs()) : OptionalLong.empty());
    }

    private static OptionalLong unsigned(int value) {
        return OptionalLong.of(Integer.toUnsignedLong(value));
    }

    private synchronized void add(I message) {
        messages.add(message);
        bytes += message.getSerializedSize() + OVERHEAD_BYTES;
        notifyAll();
        readOnIfRoom();
    }

    private void readOnIfRoom() {
        paused = bytes >= (messages.peek() instanceof TranscribeRequest ? MAX_AUDIO_BYTES : MAX_BYTES);
        if (!paused) {
            requestAnother.run();
        }
    }
}
