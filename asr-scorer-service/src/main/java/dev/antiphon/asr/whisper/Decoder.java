package dev.antiphon.asr.whisper;

import dev.antiphon.asr.whisper.Layers.Activations;
import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Reads tokens, attending to the encoded window, and gives the logits of what comes next. */
final class Decoder {
    /** The most that gives logits at once: start, language, task and no timestamps. */
    private static final int MAX_STEP_TOKENS = 4;
    /** Earlier text is read this many tokens at a time. */
    private static final int MAX_ROWS = 64;

    private final Backend backend;
    private final WhisperWeights.OfDecoder weights;
    private final List<KvCache> audio;
    private final List<KvCache> text;
    private final KvRows audioRows;
    private final KvRows textRows;
    private final Activations activations;

    /** Tokens, positions and visible counts, {@link #MAX_ROWS} of each, so that one transfer feeds a step. */
    private final Tensor inputs;

    private final int[] hostInputs = new int[3 * MAX_ROWS];
    /** After a step's first token, and after its last if it has several. */
    private final Tensor logits;

    private final float[] hostLogits;
    /** One for each number of tokens. */
    private final List<Runnable> steps;

    private int position;
    private int lastLogitRow;

    Decoder(Backend backend, WhisperConfig config, WhisperWeights.OfDecoder weights, Encoder encoder) {
        this.backend = backend;
        this.weights = weights;
        audio = encoder.audio();
        inputs = backend.ints(hostInputs.length, 1);
        SingleSequence sequence = new SingleSequence(backend, config.maxTokens());
        text = sequence.caches(audio.size(), config.decoder().heads(), config.width());
        textRows = sequence.rows(inputs.rowRange(MAX_ROWS, MAX_ROWS), inputs.rowRange(2 * MAX_ROWS, MAX_ROWS));
        audioRows = encoder.rows();
        activations = new Activations(
                backend, MAX_ROWS, config.width(), config.decoder().innerWidth());
        logits = backend.floats(2, config.vocabulary());
        hostLogits = new float[config.vocabulary()];
        steps = IntStream.rangeClosed(1, MAX_STEP_TOKENS)
                .mapToObj(count -> backend.record(() -> step(count)))
                .toList();
    }

    void restart() {
        position = 0;
    }

    /** How many tokens have been read since the restart. */
    int position() {
        return position;
    }

    /** Reads any number of tokens, and gives no logits. */
    void readContext(List<Integer> tokens) {
        for (int first = 0; first < tokens.size(); first += MAX_ROWS) {
            int count = Math.min(MAX_ROWS, tokens.size() - first);
            feed(tokens.subList(first, first + count));
            applyLayers(activations.firstRows(count), _ -> {});
        }
    }

    /** Like {@link #readContext}. Gives each wanted layer's queries over the audio, as [tokens × width]. */
    float[][] readForAudioQueries(List<Integer> tokens, IntPredicate wanted) {
        int width = activations.stream().cols();
        float[][] queries = new float[audio.size()][];
        Arrays.setAll(queries, layer -> new float[wanted.test(layer) ? tokens.size() * width : 0]);
        for (int first = 0; first < tokens.size(); first += MAX_ROWS) {
            int count = Math.min(MAX_ROWS, tokens.size() - first);
            int offset = first * width;
            Activations in = activations.firstRows(count);
            float[] rows = new float[count * width];
            feed(tokens.subList(first, first + count));
            applyLayers(in, layer -> {
                if (wanted.test(layer)) {
                    Layers.Attention attention = weights.layers().get(layer).overAudio();
                    attention.norm().apply(in);
                    backend.read(attention.input().project(in), rows);
                    System.arraycopy(rows, 0, queries[layer], offset, rows.length);
                }
            });
        }
        return queries;
    }

    void read(List<Integer> tokens) {
        feed(tokens);
        steps.get(tokens.size() - 1).run();
        lastLogitRow = tokens.size() == 1 ? 0 : 1;
    }

    /** What follows the first of the tokens last read. The next call for logits reuses the array. */
    float[] logitsAfterFirst() {
        return logits(0);
    }

    float[] logitsAfterLast() {
        return logits(lastLogitRow);
    }

    private float[] logits(int row) {
        backend.read(logits.rowRange(row, 1), hostLogits);
        return hostLogits;
    }

    private void feed(List<Integer> tokens) {
        for (int row = 0; row < tokens.size(); row++) {
            hostInputs[row] = tokens.get(row);
            hostInputs[MAX_ROWS + row] = position + row;
            hostInputs[2 * MAX_ROWS + row] = position + row + 1;
        }
        backend.write(hostInputs, inputs);
        position += tokens.size();
    }

    private void step(int count) {
        Activations in = activations.firstRows(count);
        applyLayers(in, _ -> {});
        weights.norm().apply(in);
        Tensor ends = firstAndLastRows(in.narrow());
        backend.linear(ends, weights.tokens(), Epilogue.NONE, logits.firstRows(ends.rows()));
    }

    private void applyLayers(Activations in, IntConsumer beforeAudio) {
        int count = in.stream().rows();
        KvRows overText = textRows.firstRows(count);
        KvRows overAudio = audioRows.firstRows(count);
        backend.embed(weights.tokens(), inputs.firstRows(count), in.stream());
        backend.gather(weights.positions(), overText.positions(), in.narrow());
        backend.add(in.stream(), in.narrow(), in.stream());
        for (int index = 0; index < audio.size(); index++) {
            WhisperWeights.DecoderLayer layer = weights.layers().get(index);
            layer.overText().apply(in, overText, text.get(index));
            beforeAudio.accept(index);
            layer.overAudio().apply(in, overAudio, audio.get(index));
            layer.feedForward().apply(in);
        }
    }

    private static Tensor firstAndLastRows(Tensor x) {
        return x.rows() == 1 ? x : new Tensor(x.type(), x.address(), 2, x.cols(), (x.rows() - 1) * x.stride());
    }
}
