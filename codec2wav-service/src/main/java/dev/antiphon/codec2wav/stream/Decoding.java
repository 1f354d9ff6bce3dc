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

    private final SharedVocoder vocoder;
    private final Playout playout;
    private int chunkFrames = FIRST_CHUNK_FRAMES;

    public Decoding(SharedVocoder vocoder, Playout playout) {
        this.vocoder = vocoder;
        this.playout = playout;
    }

    /** Decodes a chunk of each length for nobody. */
    public static void warmUp(SharedVocoder vocoder, Codec codec) throws InterruptedException, TimeoutException {
        int count = 2 * Vocoder.MOST_FRAMES - FIRST_CHUNK_FRAMES;
        PhraseFrames zeros = codec.frames(count, new float[count * codec.channels()], new float[codec.speakerWidth()]);
        var nobody = new Playout(codec.sampleRate(), 0, Bookmark.START, new Pacing(System::nanoTime), (_, _, _) -> {});
        new Decoding(vocoder, nobody).decode(zeros, 1, 0);
    }

    /**
     * The pause is part of the phrase's last chunk, so that a phrase whose frames are all done is done.
     *
     * @param tempo at least 1; the pause is not shortened by it
     */
    public void decode(PhraseFrames phrase, float tempo, int pauseMs) throws InterruptedException, TimeoutException {
        if (!playout.begin(phrase.count())) {
            return;
        }
        int pause = playout.samplesIn(pauseMs);
        if (phrase.count() == 0 && pause > 0) {
            playout.awaitRoom();
            playout.send(new float[pause], 0, true);
        }
        TimeCompressor compressor = tempo > 1 ? playout.compressor(tempo) : null;
        int reported = 0;
        for (int start = 0; start < phrase.count(); ) {
            Range frames = new Range(start, Math.min(phrase.count(), start + chunkFrames));
            float[] samples = vocoder.decode(phrase, frames, playout.awaitRoom()::urgency);
            start = frames.end();
            boolean last = start == phrase.count();
            int done = start;
            if (compressor != null) {
                int frameSamples = samples.length / frames.length();
                samples = compressor.push(samples, last);
                done = last ? start : (int) (compressor.inputPlayed() / frameSamples);
            }
            playout.send(last ? Arrays.copyOf(samples, samples.length + pause) : samples, done - reported, last);
            reported = done;
            chunkFrames = Math.min(2 * chunkFrames, Vocoder.MOST_FRAMES);
        }
    }
}
