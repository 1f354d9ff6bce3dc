package dev.antiphon.gateway.listening;

/**
 * What a {@link Microphone} noticed. A turn is {@link SpeechStarted}, then {@link Paused} and {@link Resumed} by
 * turns, then {@link SpeechStopped}. Times are the audio's own, in milliseconds from the session's first.
 */
public sealed interface Event {
    /** The time includes the padding. */
    record SpeechStarted(long audioStartMs) implements Event {}

    /** About 100 ms have passed without speech, so this may be the whole turn. */
    record Paused(long speechEndMs, Utterance utterance) implements Event {}

    /** The last pause was not the end. */
    record Resumed() implements Event {}

    /**
     * The turn is over, and its audio has left the microphone.
     *
     * @param audioEndMs includes the silence that ended the turn
     * @param speechEndMs where the last word ended
     * @param sameAsPaused nothing was said after the last {@link Paused}, so work begun on that utterance stands
     */
    record SpeechStopped(long audioEndMs, long speechEndMs, Utterance utterance, boolean sameAsPaused)
            implements Event {}

    /** Without turn detection: the append was refused whole, as uncommitted audio would have passed the limit. */
    record Overflowed(long limitMs) implements Event {}
}
