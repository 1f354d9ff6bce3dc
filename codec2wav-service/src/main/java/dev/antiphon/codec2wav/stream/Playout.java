package dev.antiphon.codec2wav.stream;

import dev.antiphon.stage.flow.Pacing;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.TimeoutException;

/**
 * One stream's audio on its way out. It counts what is done, leaves out what a lost replica sent already, and marks each
 * chunk with how to go on from it. A replica can start again at a <em>seam</em>: a place between two batches where no
 * audio is held back.
 */
public final class Playout {
    /** Takes each chunk in order, and may wait. */
    @FunctionalInterface
    public interface Listener {
        /** {@code framesDone} counts the stream's decoded frames, this chunk's included. */
        void accept(float[] samples, int framesDone, Bookmark bookmark) throws InterruptedException, TimeoutException;
    }

    private record Batch(int number, int firstFrame, int frames) {}

    private final int sampleRate;
    private final int contextFrames;
    private final Pacing pacing;
    private final Listener listener;
    private final Bookmark start;

    /** The fewest of the latest batches that hold the context of the next. */
    private final Deque<Batch> context = new ArrayDeque<>();

    private int batches;
    private int framesReceived;
    private int framesDone;
    private long samplesMade;
    /** It repeats nothing. */
    private Bookmark seam;

    /** @param contextFrames how many frames before a batch its audio depends on */
    public Playout(int sampleRate, int contextFrames, Bookmark start, Pacing pacing, Listener listener) {
        this.sampleRate = sampleRate;
        this.contextFrames = contextFrames;
        this.start = start;
        this.pacing = pacing;
        this.listener = listener;
        batches = start.firstBatch();
        framesReceived = start.firstFrame();
        framesDone = start.firstFrame();
        samplesMade = start.samplesDone() - start.repeatedSamples();
        seam = new Bookmark(batches, framesDone, start.contextBatches(), 0, samplesMade);
    }

    /** Counts the next batch, and says whether it is to be played. Otherwise it is only context, and done. */
    boolean begin(int frames) {
        if (frames > 0) {
            context.add(new Batch(batches, framesReceived, frames));
        }
        framesReceived += frames;
        while (!context.isEmpty()
                && framesReceived - context.getFirst().firstFrame - context.getFirst().frames >= contextFrames) {
            context.removeFirst();
        }
        boolean played = batches++ - start.firstBatch() >= start.contextBatches();
        framesDone += played ? 0 : frames;
        return played;
    }

    /** @param atSeam whether this is the last of the audio of every batch begun */
    void send(float[] samples, int frames, boolean atSeam) throws InterruptedException, TimeoutException {
        int repeated = Math.clamp(start.samplesDone() - samplesMade, 0, samples.length);
        samplesMade += samples.length;
        framesDone += frames;
        if (atSeam) {
            Batch first = context.isEmpty() ? new Batch(batches, framesReceived, 0) : context.getFirst();
            seam = new Bookmark(first.number, first.firstFrame, batches - first.number, 0, samplesMade);
        }
        long heard = Math.max(samplesMade, start.samplesDone());
        listener.accept(
                repeated == 0 ? samples : Arrays.copyOfRange(samples, repeated, samples.length),
                framesDone,
                new Bookmark(
                        seam.firstBatch(),
                        seam.firstFrame(),
                        seam.contextBatches(),
                        heard - seam.samplesDone(),
                        heard));
    }

    /** Waits for credit, and returns how soon the next chunk is wanted. */
    Deadline awaitRoom() throws InterruptedException, TimeoutException {
        long madeMs = samplesMade * 1000 / sampleRate;
        pacing.awaitRoom(madeMs);
        return new Deadline(pacing, madeMs);
    }

    int samplesIn(int milliseconds) {
        return (int) ((long) milliseconds * sampleRate / 1000);
    }

    TimeCompressor compressor(float tempo) {
        return new TimeCompressor(sampleRate, tempo);
    }
}
