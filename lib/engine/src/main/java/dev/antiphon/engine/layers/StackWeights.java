package dev.antiphon.engine.layers;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Fusions.HeadNorms;
import dev.antiphon.engine.Fusions.Norm;
import dev.antiphon.engine.Fusions.Projection;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Weights;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The weights of a {@link DecoderStack} on a device. Projections that share an input are fused into one. */
public record StackWeights(StackShape shape, List<Layer> layers, Norm finalNorm) {
    public record Layer(
            Norm attentionNorm,
            Projection queryKeyValue,
            @Nullable HeadNorms headNorms,
            Projection attentionOut,
            Norm feedForwardNorm,
            Projection gateAndUp,
            Projection down) {}

    /** The prefix is what comes before {@code layers.0} and {@code norm} in the names, such as {@code model.} */
    public static StackWeights load(
            WeightSource source, String prefix, StackShape shape, Backend backend, Precision precision) {
        var reader = new Reader(source, shape, backend, precision);
        return new StackWeights(
                shape,
                IntStream.range(0, shape.layers())
                        .mapToObj(index -> reader.layer(prefix + "layers." + index + "."))
                        .toList(),
                reader.norm(prefix + "norm", shape.width()));
    }

    /** One of the checkpoint's projections. */
    private record Part(String name, int outputs) {}

    private record Reader(WeightSource source, StackShape shape, Backend backend, Precision precision) {
        Layer layer(String layer) {
            String attention = layer + "self_attn.";
            int width = shape.width();
            return new Layer(
                    norm(layer + "input_layernorm", width),
                    fused(
                            width,
                            shape.biasedHeads(),
                            new Part(attention + "q_proj", shape.queryWidth()),
                            new Part(attention + "k_proj", shape.kvWidth()),
                            new Part(attention + "v_proj", shape.kvWidth())),
                    shape.normalisesHeads() ? headNorms(attention) : null,
                    fused(shape.queryWidth(), false, new Part(attention + "o_proj", width)),
                    norm(layer + "post_attention_layernorm", width),
                    fused(
                            width,
                            false,
                            new Part(layer + "mlp.gate_proj", shape.feedForward()),
                            new Part(layer + "mlp.up_proj", shape.feedForward())),
                    fused(shape.feedForward(), false, new Part(layer + "mlp.down_proj", width)));
        }

        Norm norm(String name, int size) {
            return new Norm(backend.constant(source.matrix(name + ".weight", 1, size)), shape.normEpsilon());
        }

        private HeadNorms headNorms(String attention) {
            return new HeadNorms(
                    norm(attention + "q_norm", shape.headSize()), norm(attention + "k_norm", shape.headSize()));
        }

        /** A bias that is not required is used where the checkpoint has one. */
        private Projection fused(int inputs, boolean biasRequired, Part... parts) {
            HostMatrix stacked = HostMatrix.stack(Arrays.stream(parts)
                    .map(part -> source.matrix(part.name() + ".weight", part.outputs(), inputs))
                    .toArray(HostMatrix[]::new));
            Weights weights = backend.weights(stacked, precision);
            if (!biasRequired && Arrays.stream(parts).noneMatch(part -> source.has(part.name() + ".bias"))) {
                return new Projection(weights, null);
            }
            Tensor bias = backend.floats(1, stacked.rows());
            int column = 0;
            for (Part part : parts) {
                float[] values =
                        source.matrix(part.name() + ".bias", 1, part.outputs()).toArray();
                backend.write(values, bias.colRange(column, values.length));
                column += values.length;
            }
            return new Projection(weights, bias);
        }
    }
}
