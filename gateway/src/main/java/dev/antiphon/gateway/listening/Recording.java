package dev.antiphon.gateway.listening;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.audio.Resampler;

/** Uncommitted audio of one format, both as the client sent it and as the recogniser needs it. */
final class Recording {
    private static final int PCM_BYTES_PER_MS = Utterance.PCM_RATE / 1000 * Pcm16.SAMPLE_BYTES;

    private final AudioFormat format;
    private final double originMs;
    private final Resampler resampler;
    private final ByteQueue audio = new ByteQueue();
    private final ByteQueue pcm = new ByteQueue();
    private long startMs;
    /** The position in {@link #audio} up to which it has been resampled. */
    private long converted;

    /** {@code originMs} keeps its fraction, so that the clock does not drift from one recording to the next. */
    Recording(AudioFormat format, double originMs) {
        this.format = format;
        this.originMs = originMs;
        resampler = new Resampler(format.sampleRate(), Utterance.PCM_RATE);
        startMs = (long) originMs;
    }

    AudioFormat format() {
        return format;
    }

    /** Where the audio that is still held begins. */
    long startMs() {
        return startMs;
    }

    double endMs() {
        return originMs + (double) audio.end() / format.bytesPerMs();
    }

    long heldBytes() {
        return audio.size();
    }

    /** Takes whole samples. They are resampled only when they are needed, which those that are cleared never are. */
    void add(byte[] samples) {
        audio.add(samples);
    }

    /** Returns what has been added since the last call, at the recogniser's rate. */
    float[] convert() {
        float[] resampled = resampler.push(format.toFloats(audio.copy(converted, audio.end())));
        converted = audio.end();
        pcm.add(Pcm16.toBytes(resampled));
        return resampled;
    }

    void dropBefore(long ms) {
        startMs = Math.max(startMs, ms);
        audio.dropBefore(position(startMs, format.bytesPerMs()));
        pcm.dropBefore(position(startMs, PCM_BYTES_PER_MS));
    }

    /** What is held, up to a moment that {@link #convert} has returned. */
    Utterance until(long ms) {
        return utterance(ms, position(ms, format.bytesPerMs()), position(ms, PCM_BYTES_PER_MS));
    }

    /** All that is held. Nothing may be added afterwards. */
    Utterance finish() {
        convert();
        pcm.add(Pcm16.toBytes(resampler.flush()));
        return utterance((long) endMs(), audio.end(), pcm.end());
    }

    private Utterance utterance(long endMs, long audioEnd, long pcmEnd) {
        return new Utterance(
                startMs,
                endMs,
                format,
                audio.copy(position(startMs, format.bytesPerMs()), audioEnd),
                pcm.copy(position(startMs, PCM_BYTES_PER_MS), pcmEnd));
    }

    private long position(long ms, int bytesPerMs) {
        return (ms - (long) originMs) * bytesPerMs;
    }
}
