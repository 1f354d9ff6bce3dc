package dev.antiphon.thinker.generation;

import dev.antiphon.thinker.generation.Sequence.Ended;
import dev.antiphon.thinker.generation.Sequence.Failed;
import dev.antiphon.thinker.generation.Sequence.Token;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A reply being written. One thread reads it, and any may close it, which frees its place within a step. */
public final class Generation implements AutoCloseable {
    /** Covers the wait for a place and the whole prompt on a slow, busy machine. */
    private static final Duration TOKEN_DEADLINE = Duration.ofMinutes(10);

    private final Sequence sequence;
    private final TextDecoder decoder;
    private int generatedTokens;
    private @Nullable Ended ending;

    Generation(Sequence sequence, TextDecoder decoder) {
        this.sequence = sequence;
        this.decoder = decoder;
    }

    /**
     * Waits for the next piece of text, which is whole code points. Returns null once the reply has ended.
     *
     * @throws CancellationException if it is closed first
     */
    public @Nullable String next() throws InterruptedException {
        String text = "";
        while (text.isEmpty() && ending == null) {
            Sequence.Event event = sequence.events.poll(TOKEN_DEADLINE.toNanos(), TimeUnit.NANOSECONDS);
            if (event == null) {
                throw new IllegalStateException("no token came in " + TOKEN_DEADLINE.toMinutes() + " minutes");
            }
            text = take(event);
        }
        return text.isEmpty() ? null : text;
    }

    /** Whether the limit on tokens ended the reply, and not the model. */
    public boolean isTruncated() {
        return ending == Ended.LENGTH;
    }

    public int promptTokens() {
        return sequence.promptLength;
    }

    public int generatedTokens() {
        return generatedTokens;
    }

    @Override
    public void close() {
        sequence.cancel();
    }

    private String take(Sequence.Event event) {
        return switch (event) {
            case Token token -> {
                generatedTokens++;
                yield decoder.add(token.id());
            }
            case Ended.CANCELLED -> throw new CancellationException("the reply was cancelled");
            case Ended ended -> {
                ending = ended;
                yield decoder.flush();
            }
            case Failed failed -> throw new IllegalStateException("a step failed: " + failed.cause(), failed.cause());
        };
    }
}
