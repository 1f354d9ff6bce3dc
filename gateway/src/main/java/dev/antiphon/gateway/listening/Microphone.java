package dev.antiphon.gateway.listening;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One conversation's input audio. It begins as {@link AudioFormat#PCM} with the default {@code server_vad}. Its clock
 * is the audio's own, so it never acts unasked. One thread at a time may use it, and detection runs on that thread.
 */
public final class Microphone {
    private final VoiceDetector detector;
    private final Loudness loudness = new Loudness();
    private final long limitMs;

    private @Nullable TurnDetection detection = TurnDetection.ServerVad.DEFAULT;
    private Recording recording;
    private @Nullable Segmenter segmenter;
    /** The start of a sample that the next append completes. */
    private byte[] spare = new byte[0];

    /**
     * @param limit the most uncommitted audio. With turn detection a turn ends there, and the next goes on from the
     *     same sample; without it, more is refused.
     */
    public Microphone(VoiceDetector detector, Duration limit) {
        this.detector = detector;
        limitMs = limit.toMillis();
        restart(AudioFormat.PCM, 0);
    }

    /**
     * A new format drops uncommitted audio, and so does switching detection on. Switching it off keeps the audio for
     * {@link #commit}. All three end a turn in progress with no event, which {@link #isInTurn} shows.
     */
    public void configure(AudioFormat format, @Nullable TurnDetection newDetection) {
        detection = newDetection;
        if (format != recording.format()) {
            spare = new byte[0];
            restart(format, recording.endMs());
        } else if (newDetection == null) {
            segmenter = null;
        } else if (segmenter == null) {
            restart(format, recording.endMs());
        } else {
            segmenter.configure(newDetection);
        }
    }

    /** Takes any number of bytes, even part of a sample. */
    public List<Event> append(byte[] audio) {
        AudioFormat format = recording.format();
        int length = spare.length + audio.length;
        if (segmenter == null && recording.heldBytes() + length > limitMs * format.bytesPerMs()) {
            return List.of(new Event.Overflowed(limitMs));
        }
        byte[] joined = Arrays.copyOf(spare, length);
        System.arraycopy(audio, 0, joined, spare.length, audio.length);
        int whole = length - length % format.sampleBytes();
        spare = Arrays.copyOfRange(joined, whole, length);
        recording.add(whole == length ? joined : Arrays.copyOf(joined, whole));
        return segmenter == null ? List.of() : segmenter.hear(recording.convert());
    }

    /**
     * Gives {@code semantic_vad} the transcript of the latest {@link Event.Paused}, which may end the turn at once.
     * Never pass that of an earlier pause. Without one, the turn ends after 1.5 s of silence.
     */
    public List<Event> wordsSoFar(String transcript) {
        return segmenter == null ? List.of() : segmenter.wordsSoFar(transcript);
    }

    /** Takes the uncommitted audio, if there is any. A turn in progress ends with no event. */
    public Optional<Utterance> commit() {
        Utterance utterance = recording.finish();
        restart(recording.format(), recording.endMs());
        return utterance.audio().length == 0 ? Optional.empty() : Optional.of(utterance);
    }

    /** Drops the uncommitted audio, and any part of a sample. A turn in progress ends with no event. */
    public void clear() {
        spare = new byte[0];
        restart(recording.format(), recording.endMs());
    }

    /** Whether speech has started and not yet stopped. */
    public boolean isInTurn() {
        return segmenter != null && segmenter.isInTurn();
    }

    /** How much audio the session has had. Less an event's time, it says how long ago that was. */
    public long nowMs() {
        return (long) recording.endMs();
    }

    private void restart(AudioFormat format, double originMs) {
        recording = new Recording(format, originMs);
        segmenter = detection == null ? null : new Segmenter(recording, detector, loudness, detection, limitMs);
    }
}
