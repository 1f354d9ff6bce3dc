package dev.antiphon.talker.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Weights;
import dev.antiphon.engine.layers.StackWeights;
import dev.antiphon.engine.layers.WeightSource;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A checkpoint on a device.
 *
 * @param codeEmbeddings of all codebooks, each from its {@link QwenConfig#firstRow}
 * @param firstHead gives the logits of the first codebook, and then the stop's
 * @param narrowing from the talker's width to the predictor's; null where they are equal
 */
record QwenWeights(
        Weights textEmbeddings,
        Linear textIn,
        Linear textOut,
        Weights codeEmbeddings,
        StackWeights talker,
        Weights firstHead,
        @Nullable Linear narrowing,
        StackWeights predictor,
        List<Weights> laterHeads) {

    static final Precision PRECISION = Precision.FLOAT;

    private static final String TALKER = "talker.";
    private static final String PREDICTOR = "talker.code_predictor.";

    record Linear(Weights weights, Tensor bias) {
        void apply(Backend backend, Tensor x, Tensor out) {
            backend.linear(x, weights, Epilogue.biased(bias), out);
        }
    }

    static QwenWeights load(WeightSource source, QwenConfig config, Backend backend) {
        var reader = new Reader(source, config, backend);
        int width = config.talker().width();
        int narrow = config.predictor().width();
        int text = config.textWidth();
        return new QwenWeights(
                reader.table(TALKER + "model.text_embedding", config.textVocabulary(), text),
                reader.linear(TALKER + "text_projection.linear_fc1", text, text),
                reader.linear(TALKER + "text_projection.linear_fc2", width, text),
                reader.codeEmbeddings(),
                StackWeights.load(source, TALKER + "model.", config.talker(), backend, PRECISION),
                reader.firstHead(),
                narrow == width ? null : reader.linear(PREDICTOR + "small_to_mtp_projection", narrow, width),
                StackWeights.load(source, PREDICTOR + "model.", config.predictor(), backend, PRECISION),
                IntStream.range(0, config.codebooks() - 1)
                        .mapToObj(head -> reader.table(PREDICTOR + "lm_head." + head, config.codes(), narrow))
                        .toList());
    }

    private record Reader(WeightSource source, QwenConfig config, Backend backend) {
        Weights table(String name, int rows, int cols) {
            return backend.weights(source.matrix(name + ".weight", rows, cols), PRECISION);
        }

        Linear linear(String name, int outputs, int inputs) {
            return new Linear(
                    table(name, outputs, inputs), backend.constant(source.matrix(name + ".bias", 1, outputs)));
        }

        Weights codeEmbeddings() {
            int width = config.talker().width();
            HostMatrix[] tables = new HostMatrix[config.codebooks()];
            tables[0] = source.matrix(TALKER + "model.codec_embedding.weight", config.vocabulary(), width);
            for (int i = 1; i < tables.length; i++) {
                String name = PREDICTOR + "model.codec_embedding." + (i - 1) + ".weight";
                tables[i] = source.matrix(name, config.codes(), width);
            }
            return backend.weights(HostMatrix.stack(tables), PRECISION);
        }

        Weights firstHead() {
            int width = config.talker().width();
            HostMatrix head = source.matrix(TALKER + "codec_head.weight", config.vocabulary(), width);
            float[] drawn = new float[(config.codes() + 1) * width];
            head.read(0, config.codes(), drawn, 0);
            head.read(config.stopId(), 1, drawn, config.stopToken() * width);
            return backend.weights(HostMatrix.of(config.codes() + 1, width, drawn), PRECISION);
        }
    }
}
