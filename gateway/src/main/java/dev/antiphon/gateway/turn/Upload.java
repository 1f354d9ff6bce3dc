package dev.antiphon.gateway.turn;

import java.io.IOException;
import java.util.List;

/**
 * A recording of any length, which is read only as fast as the recogniser takes it.
 *
 * @param languages the ISO 639-1 codes that it may be in; empty for any
 * @param prompt text that the speech may follow, which guides spelling
 * @param translate whether to write English, whatever is spoken
 * @param timeWords whether segments list their words
 * @param asScorer whether the scorer's model is to hear it, as it hears a spoken turn
 */
public record Upload(
        Source source,
        List<String> languages,
        String prompt,
        double temperature,
        boolean translate,
        boolean timeWords,
        boolean asScorer) {
    /** Read by one thread at a time, which is interrupted when its stream ends. */
    @FunctionalInterface
    public interface Source {
        /** The next piece, in the form of {@link Task.Recording#pcm}; empty at the end. A fault fails the turn. */
        byte[] next() throws IOException;

        /** Back to the start, for another recogniser. */
        default void rewind() throws IOException {
            throw new IOException("its recogniser was lost, and it cannot be read twice");
        }
    }
}
