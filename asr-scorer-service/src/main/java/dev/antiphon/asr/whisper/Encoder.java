package dev.antiphon.asr.whisper;

import static dev.antiphon.asr.whisper.WhisperConfig.AUDIO_POSITIONS;
import static dev.antiphon.asr.whisper.WhisperWeights.STEM_TAPS;

import dev.antiphon.asr.whisper.Layers.Activations;
import dev.antiphon.asr.whisper.Layers.Linear;
import dev.antiphon.engine.Backend;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Taps;
import dev.antiphon.engine.Tensor;
import java.util.Arrays;
import java.util.List;

/** Turns a window of speech into the keys and values that the decoder's layers attend to. */
final class Encoder {
    /** Enough for the stem to give a row that sees nothing but padding, and then the window's last row. */
    private static final int PADDING_FRAMES = 6;

    private static final Taps HALVING = new Taps(STEM_TAPS, 2, 1, 1);

    private final Backend backend;
    private final WhisperWeights.OfEncoder weights;
    private final boolean sketchesPadding;
    private final LogMel logMel;
    private final Tensor features;
    private final Tensor indices;
    private final Activations activations;
    private final KvRows rows;
    private final List<KvCache> audio;
    private final KvCache scratchCache;

    Encoder(Backend backend, WhisperConfig config, WhisperWeights.OfEncoder weights, boolean sketchesPadding) {
        this.sketchesPadding = sketchesPadding;
        this.backend = backend;
        this.weights = weights;
        logMel = new LogMel(config.melBands());
        features = backend.floats(LogMel.FRAMES, config.melBands());
        indices = backend.ints(AUDIO_POSITIONS, 1);
        activations = new Activations(
                backend, AUDIO_POSITIONS, config.width(), config.encoder().innerWidth());
        SingleSequence sequence = new SingleSequence(backend, AUDIO_POSITIONS);
        KvRows unmasked = sequence.unmaskedRows(AUDIO_POSITIONS);
        rows = sketchesPadding ? unmasked.withCounts(backend.floats(1, AUDIO_POSITIONS)) : unmasked;
        audio = sequence.caches(config.decoder().layers(), config.decoder().heads(), config.width());
        // The decoder's caches are filled last, so until then one of them can serve every encoder layer.
        scratchCache = config.encoder().heads() == config.decoder().heads()
                ? audio.getFirst()
                : sequence.caches(1, config.encoder().heads(), config.width()).getFirst();
    }

    /** One cache for each decoder layer, holding the window last encoded. */
    List<KvCache> audio() {
        return audio;
    }

    /** For attending to {@link #audio}. Their contents change with each window. */
    KvRows rows() {
        return rows;
    }

    void encode(float[] window) {
        int stemLength =
                Math.min(AUDIO_POSITIONS, Math.ceilDiv(LogMel.framesTouching(window.length) + PADDING_FRAMES, 2));
        Sketch sketch = sketchesPadding ? Sketch.after(stemLength) : Sketch.WHOLE;
        Activations in = activations.firstRows(sketch.rows());
        embed(window, stemLength, sketch, in);
        attendOnlyTo(sketch);
        int width = in.stream().cols();
        for (WhisperWeights.EncoderLayer layer : weights.layers()) {
            Layers.Attention attention = layer.attention();
            attention.norm().apply(in);
            Tensor projected = attention.input().project(in);
            store(projected.colRange(width, 2 * width), scratchCache);
            backend.attend(projected.colRange(0, width), rows.firstRows(sketch.rows()), scratchCache, in.narrow());
            attention.output().addToStream(in.narrow(), in);
            layer.feedForward().apply(in);
        }
        weights.norm().apply(in);
        for (int layer = 0; layer < audio.size(); layer++) {
            store(weights.audioKeysAndValues().get(layer).project(in), audio.get(layer));
        }
    }

    /** A decoder layer's keys for the first rows of the window last encoded, as [rows × width], made once more. */
    float[] keys(int layer, int count) {
        int width = activations.stream().cols();
        Tensor both = weights.audioKeysAndValues().get(layer).project(activations.firstRows(count));
        float[] keys = new float[count * width];
        backend.read(both.colRange(0, width), keys);
        return keys;
    }

    private void attendOnlyTo(Sketch sketch) {
        Tensor counts = rows.counts();
        if (counts != null) {
            int[] visible = new int[AUDIO_POSITIONS];
            Arrays.fill(visible, sketch.rows());
            backend.write(visible, rows.visible());
            backend.write(sketch.counts(), counts.colRange(0, sketch.rows()));
        }
    }

    private void store(Tensor keysAndValues, KvCache cache) {
        int width = keysAndValues.cols() / 2;
        KvRows stored = rows.firstRows(keysAndValues.rows());
        backend.store(keysAndValues.colRange(0, width), keysAndValues.colRange(width, width), stored, cache);
    }

    /** The stem gives the same row all through the padding, so it sees only a little, and that row is repeated. */
    private void embed(float[] window, int stemLength, Sketch sketch, Activations in) {
        int frames = 2 * stemLength;
        backend.write(logMel.of(window, frames), features.firstRows(frames));

        Tensor hidden = activations.wide().reshape(frames, activations.stream().cols());
        Tensor stem = activations.narrow().firstRows(stemLength);
        convolve(features.firstRows(frames), weights.firstConvolution(), Taps.centred(STEM_TAPS, 1), hidden);
        convolve(hidden, weights.secondConvolution(), HALVING, stem);

        int[] sources = Arrays.stream(sketch.computed())
                .map(position -> position == AUDIO_POSITIONS - 1 ? stemLength - 1 : Math.min(position, stemLength - 2))
                .toArray();
        gather(stem, sources, in.stream());
        gather(weights.positions(), sketch.computed(), in.narrow());
        backend.add(in.stream(), in.narrow(), in.stream());
    }

    private void gather(Tensor from, int[] sources, Tensor to) {
        backend.write(sources, indices.firstRows(sources.length));
        backend.gather(from, indices.firstRows(sources.length), to);
    }

    private void convolve(Tensor x, Linear kernel, Taps taps, Tensor out) {
        backend.convolve(x, kernel.weights(), taps, kernel.epilogue(), out);
    }
}
