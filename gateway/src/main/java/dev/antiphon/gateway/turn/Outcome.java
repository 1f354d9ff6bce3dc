package dev.antiphon.gateway.turn;

import org.jspecify.annotations.Nullable;

/**
 * How a turn ended: its last event.
 *
 * @param failure null unless the turn failed
 * @param heard the speech of the last message, or of a transcription; null if there was none
 * @param finished null unless a thinker finished
 * @param spoken null unless a talker took the turn
 */
public record Outcome(
        String turnId,
        Ending ending,
        @Nullable Failure failure,
        @Nullable String heard,
        String text,
        Signal.@Nullable Finished finished,
        @Nullable Spoken spoken)
        implements TurnEvent {
    public enum Ending {
        COMPLETED,
        CANCELLED,
        FAILED
    }

    /**
     * A turn's speech, as far as it got.
     *
     * @param text as much of the turn's as the audio voices
     * @param pcm all that the listener was given
     */
    @SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
    public record Spoken(String text, String voice, String language, byte[] pcm, Timings timings) {}

    /** Counted from the end of the request: to the first sample and to the last. All are 0 without audio. */
    public record Timings(int firstAudioMs, int totalMs, int audioMs) {
        /** The time taken over the length of the audio. */
        public double realTimeFactor() {
            return (double) totalMs / audioMs;
        }
    }
}
