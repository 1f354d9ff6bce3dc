package dev.antiphon.codec2wav.stream;

import dev.antiphon.codec2wav.vocoder.PhraseFrames;
import dev.antiphon.codec2wav.vocoder.Range;
import dev.antiphon.codec2wav.vocoder.Vocoder;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Urgency;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lends one vocoder to one chunk at a time: the most urgent, and of those the one that has waited longest. Streams
 * queue here, on their own threads, because a job on the pool must never wait.
 */
public final class SharedVocoder implements AutoCloseable {
    /** Urgency is asked for anew at each choice, since a listener plays on while its stream waits. */
    private static final class Claim {
        final Supplier<Urgency> urgency;

        Claim(Supplier<Urgency> urgency) {
            this.urgency = urgency;
        }
    }

    private final Vocoder vocoder;
    private final ComputePool pool;
    private final LongAdder chunks = new LongAdder();
    private final List<Claim> waiting = new ArrayList<>();
    private @Nullable Claim holder;
    private Urgency heldAt = Urgency.NORMAL;
    private volatile boolean outranked;
    private volatile boolean closed;

    public SharedVocoder(Vocoder vocoder, ComputePool pool) {
        this.vocoder = vocoder;
        this.pool = pool;
    }

    /** Interrupting the caller cancels the chunk. */
    float[] decode(PhraseFrames phrase, Range frames, Supplier<Urgency> urgency) throws InterruptedException {
        while (true) {
            Claim claim = new Claim(urgency);
            try {
                float[] samples =
                        pool.call(acquire(claim), () -> outranked || closed, () -> vocoder.decode(phrase, frames));
                chunks.increment();
                return samples;
            } catch (CancellationException e) {
                // A chunk with time to spare may sit behind other work on the pool. Rather than hold up a more urgent
                // stream meanwhile, it gives the vocoder back and starts again.
                if (!outranked || closed || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
            } finally {
                release(claim);
            }
        }
    }

    public long chunksDecoded() {
        return chunks.sum();
    }

    public long vectorKernelCalls() {
        return vocoder.vectorKernelCalls();
    }

    /** Every holder ends its job, and every stream ahead gets one chunk, so the wait is bounded. */
    private synchronized Urgency acquire(Claim claim) throws InterruptedException {
        waiting.add(claim);
        if (holder == null) {
            handOn();
        } else if (heldAt.compareTo(Urgency.PACED) >= 0 && claim.urgency.get().compareTo(heldAt) < 0) {
            outranked = true;
        }
        while (!claim.equals(holder) && !closed) {
            wait();
        }
        if (closed) {
            throw new CancellationException();
        }
        return heldAt;
    }

    private synchronized void release(Claim claim) {
        waiting.remove(claim);
        if (claim.equals(holder)) {
            handOn();
        }
    }

    private void handOn() {
        holder = null;
        outranked = false;
        for (Claim claim : waiting) {
            Urgency urgency = claim.urgency.get();
            if (holder == null || urgency.compareTo(heldAt) < 0) {
                holder = claim;
                heldAt = urgency;
            }
        }
        waiting.remove(holder);
        notifyAll();
    }

    /** Ends the chunk in progress before the vocoder's memory goes. */
    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
        try {
            while (holder != null) {
                wait();
            }
            vocoder.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
