package dev.antiphon.thinker.generation;

import dev.antiphon.thinker.generation.Sequence.Ended;
import dev.antiphon.thinker.generation.Sequence.Failed;
import dev.antiphon.thinker.generation.Sequence.Token;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A reply being written. One thread reads it, and any may close it, which frees its place within a step. */
public final class Generation implements Reply {
    /** Covers the wait for a place and the whole prompt on a slow, busy machine. */
    private static final Duration TOKEN_DEADLINE = Duration.ofMinutes(10);

    /**
     * How a reply went.
     *
     * @param truncated whether the limit on tokens ended it, and not the model
     * @param reusedTokens those of the prompt's that came from the prefix cache
     * @param droppedMessages how many went to make the rest fit the context
     */
    public record Summary(
            boolean truncated, int promptTokens, int reusedTokens, int generatedTokens, int droppedMessages) {}

    private final Sequence sequence;
    private final TextDecoder decoder;
    private final int droppedMessages;
    private final Queue<Output> ready = new ArrayDeque<>();
    private final CallScanner scanner;
    private int generatedTokens;
    private @Nullable Ended ending;

    Generation(Sequence sequence, TextDecoder decoder, Tools tools, int droppedMessages) {
        this.sequence = sequence;
        this.decoder = decoder;
        this.droppedMessages = droppedMessages;
        scanner = new CallScanner(tools, ready::add);
        scanner.add(tools.opening());
    }

    /**
     * Waits for the next piece. Returns null once the reply has ended.
     *
     * @throws CancellationException if it is closed first
     * @throws BadCallException if the model botches a tool call
     */
    @Override
    public @Nullable Output next() throws InterruptedException {
        while (ready.isEmpty() && ending == null && !scanner.isOver()) {
            Sequence.Event event = sequence.events.poll(TOKEN_DEADLINE.toNanos(), TimeUnit.NANOSECONDS);
            if (event == null) {
                throw new IllegalStateException("no token came in " + TOKEN_DEADLINE.toMinutes() + " minutes");
            }
            take(event);
        }
        return ready.poll();
    }

    /** Once {@link #next} has returned null. */
    @Override
    public Summary summary() {
        return new Summary(
                ending == Ended.LENGTH, sequence.promptLength, sequence.reused, generatedTokens, droppedMessages);
    }

    @Override
    public void close() {
        sequence.cancel();
    }

    private void take(Sequence.Event event) {
        switch (event) {
            case Token token -> {
                generatedTokens++;
                scanner.add(decoder.add(token.id()));
            }
            case Ended.CANCELLED -> throw new CancellationException("the reply was cancelled");
            case Ended ended -> {
                ending = ended;
                scanner.add(decoder.flush());
                scanner.end(ended == Ended.LENGTH);
            }
            case Failed failed -> throw new IllegalStateException("a step failed: " + failed.cause(), failed.cause());
        }
    }
}
