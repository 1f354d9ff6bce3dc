package dev.antiphon.codec2wav.stream;

import dev.antiphon.codec2wav.qwen.QwenCodec;
import dev.antiphon.codec2wav.stream.PassQueue.Pass;
import dev.antiphon.codec2wav.stream.PassQueue.Request;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Urgency;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * Runs one codec for all streams, a pass after another. Streams wait on their own threads. A pass is never cut short
 * for one of them, since it changes the state of all that are in it.
 */
public final class SharedCodec implements AutoCloseable {
    private final QwenCodec codec;
    private final ComputePool pool;
    private final boolean onAccelerator;
    private final PassQueue queue;
    private final BitSet takenSlots = new BitSet();
    private final LongAdder chunks = new LongAdder();
    private final LongAdder passes = new LongAdder();
    private final Thread runner;

    /** Owns {@code codec}, and warms it. On an accelerator a pass only waits, so it takes no thread of the pool. */
    public SharedCodec(QwenCodec codec, ComputePool pool, boolean onAccelerator) {
        this.codec = codec;
        this.pool = pool;
        this.onAccelerator = onAccelerator;
        queue = new PassQueue(codec.mostFrames());
        // A graph's first replay is slow. The CPU runs the same code at every size.
        for (int frames : onAccelerator ? codec.passSizes() : List.of(1, 2)) {
            var zeros =
                    new QwenCodec.Chunk(0, 0, new int[frames * codec.config().codebooks()]);
            compute(Urgency.NORMAL, () -> codec.decode(List.of(zeros)));
        }
        runner = Thread.ofPlatform().name("codec").daemon().unstarted(this::run);
        runner.start();
    }

    public QwenCodec codec() {
        return codec;
    }

    public long chunksDecoded() {
        return chunks.sum();
    }

    public long passes() {
        return passes.sum();
    }

    /** The lowest that is free, whose memory is the likeliest to be resident. */
    synchronized int takeSlot() {
        int slot = takenSlots.nextClearBit(0);
        if (slot >= codec.slots()) {
            throw new IllegalStateException("all " + codec.slots() + " slots of the codec are taken");
        }
        takenSlots.set(slot);
        return slot;
    }

    /** A cancelled stream's last pass may still run. The slot's next stream comes in a later one. */
    synchronized void returnSlot(int slot) {
        takenSlots.clear(slot);
    }

    float[] decode(QwenCodec.Chunk chunk, Deadline deadline) throws InterruptedException {
        return await(chunk, false, deadline);
    }

    void skim(QwenCodec.Chunk chunk, Deadline deadline) throws InterruptedException {
        await(chunk, true, deadline);
    }

    private float[] await(QwenCodec.Chunk chunk, boolean skimmed, Deadline deadline) throws InterruptedException {
        // Checked here, so that bad ids fail no other stream's pass.
        var request = new Request(chunk, codec.check(chunk.ids()), skimmed, deadline, new CompletableFuture<>());
        queue.add(request);
        try {
            return request.samples().get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("the codec failed: " + e.getCause(), e);
        } finally {
            queue.withdraw(request);
        }
    }

    private void run() {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                run(queue.take());
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(Pass pass) {
        List<Request> requests = pass.requests();
        List<QwenCodec.Chunk> all = requests.stream().map(Request::chunk).toList();
        try {
            List<float[]> samples = compute(pass.urgency(), () -> pass.skimmed() ? skim(all) : codec.decode(all));
            passes.increment();
            chunks.add(all.size());
            for (int i = 0; i < all.size(); i++) {
                requests.get(i).samples().complete(samples.get(i));
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            requests.forEach(request -> request.samples().completeExceptionally(e));
        }
    }

    private List<float[]> skim(List<QwenCodec.Chunk> all) {
        codec.skim(all);
        return Collections.nCopies(all.size(), new float[0]);
    }

    private List<float[]> compute(Urgency urgency, Supplier<List<float[]>> work) {
        return onAccelerator ? work.get() : pool.call(urgency, () -> false, work);
    }

    /** Ends the pass in progress before the codec's memory goes. */
    @Override
    public void close() {
        queue.close();
        runner.interrupt();
        try {
            runner.join();
            codec.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
