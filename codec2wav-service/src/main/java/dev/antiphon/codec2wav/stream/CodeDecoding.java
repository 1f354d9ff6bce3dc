package dev.antiphon.codec2wav.stream;

import dev.antiphon.codec2wav.qwen.QwenCodec;
import java.util.Arrays;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One stream's codec ids, decoded in chunks that double in length. Its batches are one unbroken sound, so a tempo runs on
 * from one into the next. Interrupting its thread cancels it.
 */
public final class CodeDecoding implements AutoCloseable {
    /** 640 ms. Longer chunks would gain little, and leave a pass less room for other streams. */
    private static final int MOST_CHUNK_FRAMES = 8;

    private final SharedCodec shared;
    private final QwenCodec codec;
    private final int codebooks;
    private final Playout playout;
    private final int slot;
    private int position;
    private int chunkFrames = 1;

    /** The ids of context that the decoder has not seen yet. */
    private int[] context = new int[0];

    private @Nullable TimeCompressor compressor;
    private float runningTempo = 1;

    public CodeDecoding(SharedCodec shared, Playout playout) {
        this.shared = shared;
        this.playout = playout;
        codec = shared.codec();
        codebooks = codec.config().codebooks();
        slot = shared.takeSlot();
    }

    /**
     * The pause is part of the batch's last chunk. At a tempo, some tens of milliseconds of the frames that count as done
     * are held back until more come, or a pause, or the {@linkplain #finish end}.
     *
     * @param ids [frames × codebooks], which the codec has {@linkplain QwenCodec#check checked}
     * @param tempo at least 1; the pause is not shortened by it
     */
    public void decode(int[] ids, float tempo, int pauseMs) throws InterruptedException, TimeoutException {
        int count = ids.length / codebooks;
        if (count > 0 && tempo != runningTempo) {
            finish();
        }
        if (!playout.begin(count)) {
            keepAsContext(ids);
            return;
        }
        int pause = playout.samplesIn(pauseMs);
        if (count == 0 && pause > 0) {
            playout.awaitRoom();
            play(new float[0], 0, pause, true);
        }
        if (count > 0 && tempo > 1 && compressor == null) {
            compressor = playout.compressor(tempo);
            runningTempo = tempo;
        }
        for (int start = 0; start < count; ) {
            Deadline deadline = playout.awaitRoom();
            rebuild(deadline);
            int frames = Math.min(chunkFrames, count - start);
            float[] samples = shared.decode(next(ids, start, frames), deadline);
            start += frames;
            play(samples, frames, start == count ? pause : 0, start == count);
            chunkFrames = Math.min(2 * chunkFrames, Math.min(MOST_CHUNK_FRAMES, codec.mostFrames()));
        }
    }

    /** Plays what a tempo has held back. */
    public void finish() throws InterruptedException, TimeoutException {
        if (compressor != null) {
            playout.send(compress(new float[0], true), 0, true);
        }
    }

    @Override
    public void close() {
        shared.returnSlot(slot);
    }

    private void play(float[] decoded, int frames, int pause, boolean endsBatch)
            throws InterruptedException, TimeoutException {
        float[] samples = compress(decoded, pause > 0);
        playout.send(
                pause > 0 ? Arrays.copyOf(samples, samples.length + pause) : samples,
                frames,
                endsBatch && compressor == null);
    }

    private float[] compress(float[] samples, boolean last) {
        float[] shortened = compressor == null ? samples : compressor.push(samples, last);
        if (last) {
            compressor = null;
            runningTempo = 1;
        }
        return shortened;
    }

    private void keepAsContext(int[] ids) {
        int[] all = Arrays.copyOf(context, context.length + ids.length);
        System.arraycopy(ids, 0, all, context.length, ids.length);
        context = Arrays.copyOfRange(all, Math.max(0, all.length - codec.contextFrames() * codebooks), all.length);
    }

    private void rebuild(Deadline deadline) throws InterruptedException {
        int count = context.length / codebooks;
        int skimmed = Math.max(0, count - codec.decodedContextFrames());
        for (int start = 0; start < skimmed; start += codec.mostFrames()) {
            shared.skim(next(context, start, Math.min(codec.mostFrames(), skimmed - start)), deadline);
        }
        for (int start = skimmed; start < count; start += codec.mostFrames()) {
            shared.decode(next(context, start, Math.min(codec.mostFrames(), count - start)), deadline);
        }
        context = new int[0];
    }

    private QwenCodec.Chunk next(int[] ids, int start, int frames) {
        position += frames;
        return new QwenCodec.Chunk(
                slot, position - frames, Arrays.copyOfRange(ids, start * codebooks, (start + frames) * codebooks));
    }
}
