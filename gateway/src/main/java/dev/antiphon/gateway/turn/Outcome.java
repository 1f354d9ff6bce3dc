package dev.antiphon.gateway.turn;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a turn ended: its last event.
 *
 * @param failure null unless the turn failed
 * @param heard the speech of the last message, or of a transcription; null if there was none
 * @param language of the last recording; empty if there was none
 * @param calls the tools that the thinker called
 * @param finished null unless a thinker finished
 * @param spoken null unless a talker took the turn
 */
public record Outcome(
        String turnId,
        Ending ending,
        @Nullable Failure failure,
        @Nullable String heard,
        String language,
        String text,
        List<Task.ToolCall> calls,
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
     * @param text as much of the turn's as the audio voices; or, if that is not known, as the talker had read
     * @param pcm all that the listener was given
     * @param voicedMs where the text ends in the audio; null if the turn completed, or if that is not known
     * @param models of the stages that took part
     * @param timeline null unless the turn was a live one
     * @param stop null unless the talker came to its end
     * @param codes null unless the frames were codec ids
     */
    @SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
    public record Spoken(
            String text,
            String voice,
            String language,
            byte[] pcm,
            Timings timings,
            @Nullable Timeline timeline,
            @Nullable Integer voicedMs,
            Playout playout,
            Map<Stage, Stages.Model> models,
            @Nullable Stop stop,
            @Nullable Codes codes) {}

    /** How often playback ran dry for long, and the worst lateness of a chunk. Both are 0 for a file. */
    public record Playout(int stalls, int worstUnderrunMs) {}

    /** When the talker's first frames came, counted from the request, and by when each word is over in the audio. */
    public record Timeline(int firstFramesMs, List<WordEnd> words) {}

    /** The first {@code codePoints} of the turn's text have been heard after {@code audioMs} of its audio. */
    public record WordEnd(int audioMs, int codePoints) {}

    /** Counted from the end of the request: to the first sample and to the last. All are 0 without audio. */
    public record Timings(int firstAudioMs, int totalMs, int audioMs) {
        /** The time taken over the length of the audio. */
        public double realTimeFactor() {
            return (double) totalMs / audioMs;
        }
    }
}
