package dev.antiphon.codec2wav.stream;

import dev.antiphon.codec2wav.vocoder.PhraseFrames;
import dev.antiphon.codec2wav.vocoder.Range;
import dev.antiphon.codec2wav.vocoder.Vocoder;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.serving.Turnstile;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** Lends one vocoder to one chunk at a time, the most urgent first. */
public final class SharedVocoder implements AutoCloseable {
    private final Vocoder vocoder;
    private final Turnstile turnstile;
    private final LongAdder chunks = new LongAdder();

    public SharedVocoder(Vocoder vocoder, ComputePool pool) {
        this.vocoder = vocoder;
        turnstile = new Turnstile(pool);
    }

    /** Interrupting the caller cancels the chunk. */
    float[] decode(PhraseFrames phrase, Range frames, Supplier<Urgency> urgency) throws InterruptedException {
        float[] samples = turnstile.call(urgency, () -> vocoder.decode(phrase, frames));
        chunks.increment();
        return samples;
    }

    public long chunksDecoded() {
        return chunks.sum();
    }

    public long vectorKernelCalls() {
        return vocoder.vectorKernelCalls();
    }

    @Override
    public void close() {
        if (turnstile.close()) {
            vocoder.close();
        }
    }
}
