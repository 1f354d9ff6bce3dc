package dev.antiphon.gateway.turn;

/**
 * A word as it was written, and when it is heard. Ranges are half-open.
 *
 * @param textStart in code points of the turn's text
 * @param startMs in the turn's audio
 * @param estimated whether the times are the gateway's guess, since the talker gave none
 */
public record TimedWord(String word, int textStart, int textEnd, int startMs, int endMs, boolean estimated) {
    /** As counted from an earlier start. */
    public TimedWord after(int codePoints, int audioMs) {
        return new TimedWord(
                word, codePoints + textStart, codePoints + textEnd, audioMs + startMs, audioMs + endMs, estimated);
    }
}
