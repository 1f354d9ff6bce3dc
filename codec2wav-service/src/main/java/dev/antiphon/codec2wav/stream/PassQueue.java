package dev.antiphon.codec2wav.stream;

import dev.antiphon.codec2wav.qwen.QwenCodec;
import dev.antiphon.engine.Urgency;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/** The chunks that wait for a codec, and the choice of those that go together next. Thread-safe. */
final class PassQueue {
    /** @param skimmed whether it only rebuilds state, and so has no samples */
    record Request(
            QwenCodec.Chunk chunk,
            int frames,
            boolean skimmed,
            Deadline deadline,
            CompletableFuture<float[]> samples) {}

    record Pass(Urgency urgency, boolean skimmed, List<Request> requests) {}

    /** Deadlines move, so each is read once for a choice. */
    private record Ranked(Request request, Urgency urgency, long dueAtNanos) {}

    private final int mostFrames;
    private final List<Request> waiting = new ArrayList<>();
    private boolean closed;

    PassQueue(int mostFrames) {
        this.mostFrames = mostFrames;
    }

    synchronized void add(Request request) {
        if (closed) {
            throw new CancellationException("the codec is closed");
        }
        waiting.add(request);
        notifyAll();
    }

    synchronized void withdraw(Request request) {
        waiting.remove(request);
    }

    /**
     * Waits for a chunk. The pass is for the listener with the least in hand, and for as many others as fit and are as
     * urgent. Less urgent ones would only make it longer.
     */
    synchronized Pass take() throws InterruptedException {
        while (waiting.isEmpty()) {
            wait();
        }
        List<Ranked> ranked = waiting.stream()
                .map(request -> new Ranked(request, request.deadline.urgency(), request.deadline.dueAtNanos()))
                .sorted(Comparator.comparing(Ranked::urgency).thenComparingLong(Ranked::dueAtNanos))
                .toList();
        Pass pass = new Pass(ranked.getFirst().urgency, ranked.getFirst().request.skimmed, new ArrayList<>());
        int room = mostFrames;
        for (Ranked next : ranked) {
            if (next.urgency == pass.urgency && next.request.skimmed == pass.skimmed && next.request.frames <= room) {
                pass.requests.add(next.request);
                room -= next.request.frames;
            }
        }
        waiting.removeAll(pass.requests);
        return pass;
    }

    /** Cancels what waits, and refuses more. */
    synchronized void close() {
        closed = true;
        waiting.forEach(request -> request.samples.cancel(false));
        waiting.clear();
    }
}
