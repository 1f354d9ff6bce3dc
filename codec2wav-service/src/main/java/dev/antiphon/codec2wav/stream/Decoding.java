package dev.antiphon.codec2wav.stream;

import dev.antiphon.codec2wav.vocoder.PhraseFrames;
import dev.antiphon.codec2wav.vocoder.Range;
import dev.antiphon.codec2wav.vocoder.Vocoder;
import dev.antiphon.stage.flow.Pacing;
import java.util.Arrays;
import java.util.concurrent.TimeoutException;

/** One stream's phrases, decoded in chunks that double in length. Interrupting its thread cancels it. */
public final class Decoding {
    /** About 46 ms: as cheap as a chunk gets, since its context is already most of the work. */
    static final int FIRST_CHUNK_FRAMES = 4;

    /** Takes each chunk in order, and may wait. */
    @FunctionalInterface
    public interface Listener {
        /** {@code framesDone} counts the stream's decoded frames, this chunk's included. */
        void accept(float[] samples, int framesDone) throws InterruptedException, TimeoutException;
    }

    private final SharedVocoder vocoder;
    private final int sampleRate;
    private final Pacing pacing;
    private final Listener listener;
    private int chunkFrames = FIRST_CHUNK_FRAMES;
    private int framesDone;
    private long samplesDone;

    public Decoding(SharedVocoder vocoder, Codec codec, Pacing pacing, Listener listener) {
        this.vocoder = vocoder;
        this.pacing = pacing;
        this.listener = listener;
        sampleRate = codec.sampleRate();
    }

    /** Decodes a chunk of each length for nobody. */
    public static void warmUp(SharedVocoder vocoder, Codec codec) throws InterruptedException, TimeoutException {
        int count = 2 * Vocoder.MOST_FRAMES - FIRST_CHUNK_FRAMES;
        PhraseFrames zeros = codec.frames(count, new float[count * codec.channels()], new float[codec.speakerWidth()]);
        new Decoding(vocoder, codec, new Pacing(System::nanoTime), (_, _) -> {}).decode(zeros, 1, 0);
    }

    /**
     * The pause is part of the phrase's last chunk, so that a phrase whose frames are all done is done.
     *
     * @param tempo at least 1; the pause is not shortened by it
     */
    public void decode(PhraseFrames phrase, float tempo, int pauseMs) throws InterruptedException, TimeoutException {
        int pause = (int) ((long) pauseMs * sampleRate / 1000);
        if (phrase.count() == 0 && pause > 0) {
            pacing.awaitRoom(madeMs());
            send(new float[pause], 0);
        }
        TimeCompressor compressor = tempo > 1 ? new TimeCompressor(sampleRate, tempo) : null;
        int reported = 0;
        for (int start = 0; start < phrase.count(); ) {
            Range frames = new Range(start, Math.min(phrase.count(), start + chunkFrames));
            long madeMs = madeMs();
            pacing.awaitRoom(madeMs);
            float[] samples = vocoder.decode(phrase, frames, () -> pacing.urgency(madeMs));
            start = frames.end();
            boolean last = start == phrase.count();
            int done = start;
            if (compressor != null) {
                int frameSamples = samples.length / frames.length();
                samples = compressor.push(samples, last);
                done = last ? start : (int) (compressor.inputPlayed() / frameSamples);
            }
            send(last ? Arrays.copyOf(samples, samples.length + pause) : samples, done - reported);
            reported = done;
            chunkFrames = Math.min(2 * chunkFrames, Vocoder.MOST_FRAMES);
        }
    }

    private void send(float[] samples, int frames) throws InterruptedException, TimeoutException {
        samplesDone += samples.length;
        framesDone += frames;
        listener.accept(samples, framesDone);
    }

    private long madeMs() {
        return samplesDone * 1000 / sampleRate;
    }
}
