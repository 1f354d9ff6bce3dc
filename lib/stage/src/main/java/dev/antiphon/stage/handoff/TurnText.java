package dev.antiphon.stage.handoff;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's text as its slices arrive. The lane's reader writes and never waits; the talker's thread takes. Offsets
 * and lengths count code points.
 */
public final class TurnText {
    /** About half an hour of speech. */
    public static final int MAX_LENGTH = 32_768;

    /** Long, because a busy thinker may queue a turn, and the gateway cancels one whose thinker is lost. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /**
     * The text that has arrived since the last piece.
     *
     * @param last whether the turn's text ends with this piece, which may then be empty
     * @param sentenceFinished of the last piece: whether the turn ended a sentence
     */
    public record Piece(String text, boolean last, boolean sentenceFinished) {}

    private final StringBuilder untaken = new StringBuilder();
    private int length;
    private boolean ended;
    private boolean sentenceFinished;
    private @Nullable String failure;

    /** Drops what it has seen before, and fails the turn on a gap. */
    public synchronized void slice(long offset, String text) {
        if (ended || failure != null) {
            return;
        }
        long end = offset + text.codePointCount(0, text.length());
        if (offset > length) {
            fail("characters " + length + " to " + offset + " of the reply were lost on the way to the talker");
        } else if (end > MAX_LENGTH) {
            fail("the reply is longer than the " + MAX_LENGTH + " characters that a turn may speak");
        } else if (end > length) {
            untaken.append(text, text.offsetByCodePoints(0, (int) (length - offset)), text.length());
            length = (int) end;
            notifyAll();
        }
    }

    public synchronized void end(long totalLength, boolean sentenceFinished) {
        if (!ended && totalLength != length) {
            fail("the talker got " + length + " characters of a reply of " + totalLength);
        } else if (!ended) {
            ended = true;
            this.sentenceFinished = sentenceFinished;
            notifyAll();
        }
    }

    /** The first failure counts, and none does once the text is whole. */
    public synchronized void fail(String reason) {
        if (!ended && failure == null) {
            failure = reason;
            notifyAll();
        }
    }

    /**
     * Waits for more text, or for the end.
     *
     * @throws HandoffException if text was lost, there is too much, or none comes
     */
    public synchronized Piece take() throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (untaken.isEmpty() && !ended && failure == null) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                fail("no text reached the talker for " + PATIENCE.toSeconds() + " s");
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        if (failure != null) {
            throw new HandoffException(failure);
        }
        Piece piece = new Piece(untaken.toString(), ended, sentenceFinished);
        untaken.setLength(0);
        return piece;
    }
}
