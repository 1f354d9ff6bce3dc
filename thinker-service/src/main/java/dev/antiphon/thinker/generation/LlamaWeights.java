package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Weights;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A checkpoint on a device. Projections that share an input are fused into one. */
record LlamaWeights(Weights embedding, List<Layer> layers, Tensor finalNorm, Weights head) {
    record Projection(Weights weights, Epilogue bias) {}

    /** Each is [1 × headSize], and serves all the heads. */
    record HeadNorms(Tensor query, Tensor key) {}

    record Layer(
            Tensor attentionNorm,
            Projection queryKeyValue,
            @Nullable HeadNorms headNorms,
            Projection attentionOut,
            Tensor feedForwardNorm,
            Projection gateAndUp,
            Projection down) {}

    static LlamaWeights load(Checkpoint checkpoint, LlamaConfig config, Backend backend, Precision precision) {
        var reader = new Reader(checkpoint, config, backend, precision);
        Weights embedding = reader.table("model.embed_tokens");
        return new LlamaWeights(
                embedding,
                IntStream.range(0, config.layers()).mapToObj(reader::layer).toList(),
                reader.norm("model.norm", config.width()),
                config.tiedEmbeddings() ? embedding : reader.table("lm_head"));
    }

    /** One of the checkpoint's projections. */
    private record Part(String name, int outputs) {}

    private record Reader(Checkpoint checkpoint, LlamaConfig config, Backend backend, Precision precision) {
        Layer layer(int index) {
            String layer = "model.layers." + index + ".";
            String attention = layer + "self_attn.";
            int width = config.width();
            return new Layer(
                    norm(layer + "input_layernorm", width),
                    fused(
                            width,
                            config.architecture() == Architecture.QWEN2,
                            new Part(attention + "q_proj", config.queryWidth()),
                            new Part(attention + "k_proj", config.kvWidth()),
                            new Part(attention + "v_proj", config.kvWidth())),
                    config.normalisesHeads() ? headNorms(attention) : null,
                    fused(config.queryWidth(), false, new Part(attention + "o_proj", width)),
                    norm(layer + "post_attention_layernorm", width),
                    fused(
                            width,
                            false,
                            new Part(layer + "mlp.gate_proj", config.feedForward()),
                            new Part(layer + "mlp.up_proj", config.feedForward())),
                    fused(config.feedForward(), false, new Part(layer + "mlp.down_proj", width)));
        }

        Weights table(String name) {
            return backend.weights(matrix(name + ".weight", config.vocabulary(), config.width()), precision);
        }

        Tensor norm(String name, int size) {
            return backend.constant(matrix(name + ".weight", 1, size));
        }

        private HeadNorms headNorms(String attention) {
            return new HeadNorms(
                    norm(attention + "q_norm", config.headSize()), norm(attention + "k_norm", config.headSize()));
        }

        /** A bias that is not required is used where the checkpoint has one. */
        private Projection fused(int inputs, boolean biasRequired, Part... parts) {
            HostMatrix stacked = HostMatrix.stack(Arrays.stream(parts)
                    .map(part -> matrix(part.name() + ".weight", part.outputs(), inputs))
                    .toArray(HostMatrix[]::new));
            Weights weights = backend.weights(stacked, precision);
            if (!biasRequired && Arrays.stream(parts).noneMatch(part -> checkpoint.has(part.name() + ".bias"))) {
                return new Projection(weights, Epilogue.NONE);
            }
            Tensor bias = backend.floats(1, stacked.rows());
            int column = 0;
            for (Part part : parts) {
                float[] values =
                        matrix(part.name() + ".bias", 1, part.outputs()).toArray();
                backend.write(values, bias.colRange(column, values.length));
                column += values.length;
            }
            return new Projection(weights, Epilogue.biased(bias));
        }

        private HostMatrix matrix(String name, int rows, int cols) {
            HostMatrix matrix = checkpoint.matrix(name);
            if (matrix.rows() != rows || matrix.cols() != cols) {
                throw new ModelException("the weights %s are %d × %d, but config.json calls for %d × %d"
                        .formatted(name, matrix.rows(), matrix.cols(), rows, cols));
            }
            return matrix;
        }
    }
}
