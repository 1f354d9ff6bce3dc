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

/** A Llama checkpoint on a device. Projections that share an input are fused into one. */
record LlamaWeights(Weights embedding, List<Layer> layers, Tensor finalNorm, Weights head) {
    record Projection(Weights weights, Epilogue bias) {}

    record Layer(
            Tensor attentionNorm,
            Projection queryKeyValue,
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
                reader.norm("model.norm"),
                config.tiedEmbeddings() ? embedding : reader.table("lm_head"));
    }

    private record Reader(Checkpoint checkpoint, LlamaConfig config, Backend backend, Precision precision) {
        Layer layer(int index) {
            String layer = "model.layers." + index + ".";
            String attention = layer + "self_attn.";
            int width = config.width();
            return new Layer(
                    norm(layer + "input_layernorm"),
                    fused(
                            config.queryWidth() + 2 * config.kvWidth(),
                            width,
                            attention + "q_proj",
                            attention + "k_proj",
                            attention + "v_proj"),
                    fused(width, config.queryWidth(), attention + "o_proj"),
                    norm(layer + "post_attention_layernorm"),
                    fused(2 * config.feedForward(), width, layer + "mlp.gate_proj", layer + "mlp.up_proj"),
                    fused(width, config.feedForward(), layer + "mlp.down_proj"));
        }

        Weights table(String name) {
            return fused(config.vocabulary(), config.width(), name).weights();
        }

        Tensor norm(String name) {
            return backend.constant(stacked(1, config.width(), name));
        }

        private Projection fused(int outputs, int inputs, String... names) {
            Weights weights = backend.weights(stacked(outputs, inputs, names), precision);
            if (!checkpoint.has(names[0] + ".bias")) {
                return new Projection(weights, Epilogue.NONE);
            }
            Tensor bias = backend.floats(1, outputs);
            int column = 0;
            for (String name : names) {
                float[] part = checkpoint.matrix(name + ".bias").toArray();
                backend.write(part, bias.colRange(column, part.length));
                column += part.length;
            }
            return new Projection(weights, Epilogue.biased(bias));
        }

        private HostMatrix stacked(int rows, int cols, String... names) {
            HostMatrix matrix = HostMatrix.stack(Arrays.stream(names)
                    .map(name -> checkpoint.matrix(name + ".weight"))
                    .toArray(HostMatrix[]::new));
            if (matrix.rows() != rows || matrix.cols() != cols) {
                throw new ModelException("the weights %s are %d × %d, but config.json calls for %d × %d"
                        .formatted(String.join(", ", names), matrix.rows(), matrix.cols(), rows, cols));
            }
            return matrix;
        }
    }
}
