package dev.antiphon.codec2wav.vocoder;

/** Decodes any part of a phrase to the very samples that decoding it whole would give. For one thread at a time. */
public interface Vocoder extends AutoCloseable {
    /** The most frames in one call: about 0.4 s, whose activations still fit a core's cache. */
    int MOST_FRAMES = 32;

    /** The samples of {@code frames}. It keeps nothing between calls, so a call that was cut short can be made again. */
    float[] decode(PhraseFrames phrase, Range frames);

    /** As {@link dev.antiphon.engine.Backend#vectorKernelCalls}; 0 off the engine. Any thread may ask. */
    default long vectorKernelCalls() {
        return 0;
    }

    @Override
    void close();
}
