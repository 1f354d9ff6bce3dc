package dev.antiphon.stage.handoff;

import dev.antiphon.text.SentenceTail;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/**
 * Cuts one turn's text into slices. Until the first phrase has ended, each token leaves at once; after that a slice
 * leaves when it is full or has waited 20 ms. Offsets and lengths count code points. For one thread at a time.
 */
public final class Slicer {
    static final int SLICE_LENGTH = 28;
    static final long LINGER_NANOS = Duration.ofMillis(20).toNanos();

    /** Where the slices go, in order. */
    public interface Sink {
        void slice(int offset, String text);

        void end(int length, boolean sentenceFinished);
    }

    private final LongSupplier nanoClock;
    private final Sink sink;
    private final SentenceTail tail = new SentenceTail();
    private final StringBuilder waiting = new StringBuilder();
    private long waitingSince;
    private int handedOver;
    private boolean firstPhraseEnded;
    private boolean ended;

    public Slicer(LongSupplier nanoClock, Sink sink) {
        this.nanoClock = nanoClock;
        this.sink = sink;
    }

    /** Takes whole code points. Text after the end is never handed over. */
    public void append(String token) {
        if (ended || token.isEmpty()) {
            return;
        }
        if (waiting.isEmpty()) {
            waitingSince = nanoClock.getAsLong();
        }
        waiting.append(token);
        if (firstPhraseEnded) {
            while (waitingLength() >= SLICE_LENGTH) {
                handOverSlice();
                waitingSince = nanoClock.getAsLong();
            }
            tick();
        } else {
            // Where the talker ends its first phrase is its own affair, but it has by the second sentence.
            firstPhraseEnded = tail.isFinished() && startsSentence(token);
            flush();
        }
    }

    /** Nanoseconds until {@link #tick} has something to do; empty when no text waits. */
    public OptionalLong nanosUntilDue() {
        return waiting.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(waitingSince + LINGER_NANOS - nanoClock.getAsLong());
    }

    /** Hands over the text that has waited long enough. */
    public void tick() {
        if (nanosUntilDue().orElse(1) <= 0) {
            flush();
        }
    }

    /** Hands over the rest, and then the end, once. */
    public void end() {
        if (!ended) {
            ended = true;
            flush();
            sink.end(handedOver, tail.isFinished());
        }
    }

    /** The {@code 25} after {@code 7.} does not; Chinese puts no space between sentences. */
    private static boolean startsSentence(String token) {
        int first = token.codePointAt(0);
        return !token.isBlank() && (Character.isWhitespace(first) || Character.isIdeographic(first));
    }

    private void flush() {
        while (!waiting.isEmpty()) {
            handOverSlice();
        }
    }

    private void handOverSlice() {
        int length = Math.min(SLICE_LENGTH, waitingLength());
        String text = waiting.substring(0, waiting.offsetByCodePoints(0, length));
        waiting.delete(0, text.length());
        tail.append(text);
        sink.slice(handedOver, text);
        handedOver += length;
    }

    private int waitingLength() {
        return waiting.codePointCount(0, waiting.length());
    }
}
