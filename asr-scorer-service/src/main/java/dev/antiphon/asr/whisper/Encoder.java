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
    private final LogMel logMel;
    private final Tensor features;
    private final Tensor stemRows;
    private final Activations activations;
    private final KvRows rows;
    private final List<KvCache> audio;
    private final KvCache scratchCache;

    Encoder(Backend backend, WhisperConfig config, WhisperWeights.OfEncoder weights) {
        this.backend = backend;
        this.weights = weights;
        logMel = new LogMel(config.melBands());
        features = backend.floats(LogMel.FRAMES, config.melBands());
        stemRows = backend.ints(AUDIO_POSITIONS, 1);
        activations = new Activations(
                backend, AUDIO_POSITIONS, config.width(), config.encoder().innerWidth());
        SingleSequence sequence = new SingleSequence(backend, AUDIO_POSITIONS);
        rows = sequence.unmaskedRows(AUDIO_POSITIONS);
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

    void encode(float[] window) {
        embed(window);
        for (WhisperWeights.EncoderLayer layer : weights.layers()) {
            layer.attention().apply(activations, rows, scratchCache);
            layer.feedForward().apply(activations);
        }
        weights.norm().apply(activations);
        int width = activations.stream().cols();
        for (int layer = 0; layer < audio.size(); layer++) {
            Tensor both = weights.audioKeysAndValues().get(layer).project(activations);
            backend.store(both.colRange(0, width), both.colRange(width, width), rows, audio.get(layer));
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

    /** The stem gives the same row all through the padding, so it sees only a little, and that row is repeated. */
    private void embed(float[] window) {
        int stemLength =
                Math.min(AUDIO_POSITIONS, Math.ceilDiv(LogMel.framesTouching(window.length) + PADDING_FRAMES, 2));
        int frames = 2 * stemLength;
        backend.write(logMel.of(window, frames), features.firstRows(frames));

        Tensor hidden = activations.wide().reshape(frames, activations.stream().cols());
        Tensor stem = activations.narrow().firstRows(stemLength);
        convolve(features.firstRows(frames), weights.firstConvolution(), Taps.centred(STEM_TAPS, 1), hidden);
        convolve(hidden, weights.secondConvolution(), HALVING, stem);

        int[] sources = new int[AUDIO_POSITIONS];
        Arrays.setAll(sources, row -> row == AUDIO_POSITIONS - 1 ? stemLength - 1 : Math.min(row, stemLength - 2));
        backend.write(sources, stemRows);
        backend.gather(stem, stemRows, activations.stream());
        backend.add(activations.stream(), weights.positions(), activations.stream());
    }

    private void convolve(Tensor x, Linear kernel, Taps taps, Tensor out) {
        backend.convolve(x, kernel.weights(), taps, kernel.epilogue(), out);
    }
}
