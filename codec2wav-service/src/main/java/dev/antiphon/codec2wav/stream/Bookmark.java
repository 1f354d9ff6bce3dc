package dev.antiphon.codec2wav.stream;

/**
 * All that another replica needs, besides the batches from {@code firstBatch} on, to go on from the end of a chunk.
 *
 * @param firstFrame how many frames the batches before that one hold
 * @param contextBatches how many of the batches only rebuild the decoder's state, and are not played
 * @param repeatedSamples how much of the later batches' audio the client has already
 * @param samplesDone of the whole stream
 */
public record Bookmark(int firstBatch, int firstFrame, int contextBatches, long repeatedSamples, long samplesDone) {
    public static final Bookmark START = new Bookmark(0, 0, 0, 0, 0);

    /** Throws {@link IllegalArgumentException} for one that no replica can have made. */
    public Bookmark {
        if (firstBatch < 0 || firstFrame < 0 || contextBatches < 0 || repeatedSamples < 0) {
            throw new IllegalArgumentException("a number in the bookmark is too large");
        }
        if (repeatedSamples > samplesDone) {
            throw new IllegalArgumentException("the bookmark repeats more samples than were sent");
        }
    }
}
