package dev.antiphon.thinker.vision;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Weights;
import dev.antiphon.models.Checkpoint;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A vision tower and its connector on a device.
 *
 * @param positions [patches × width], in the order of the tower's rows
 */
record TowerWeights(Linear patches, Tensor positions, List<Layer> layers, Norm finalNorm, Weights connector) {
    private static final String TOWER = "model.vision_model.";

    record Linear(Weights weights, Epilogue bias) {}

    record Norm(Tensor gain, Tensor bias) {}

    record Layer(
            Norm attentionNorm,
            Linear queryKeyValue,
            Linear attentionOut,
            Norm feedForwardNorm,
            Linear up,
            Linear down) {}

    static TowerWeights load(Checkpoint checkpoint, TowerConfig config, Backend backend, Precision precision) {
        var reader = new Reader(checkpoint, config, backend, precision);
        HostMatrix connector = checkpoint.matrix(
                "model.connector.modality_projection.proj.weight",
                config.textWidth(),
                config.blockPatches() * config.width());
        return new TowerWeights(
                reader.linear(config.patchInputs(), config.width(), TOWER + "embeddings.patch_embedding"),
                reader.positions(),
                IntStream.range(0, config.layers()).mapToObj(reader::layer).toList(),
                reader.norm(TOWER + "post_layernorm"),
                backend.weights(connector, precision));
    }

    private record Reader(Checkpoint checkpoint, TowerConfig config, Backend backend, Precision precision) {
        Layer layer(int index) {
            String layer = TOWER + "encoder.layers." + index + ".";
            String attention = layer + "self_attn.";
            int width = config.width();
            return new Layer(
                    norm(layer + "layer_norm1"),
                    linear(width, width, attention + "q_proj", attention + "k_proj", attention + "v_proj"),
                    linear(width, width, attention + "out_proj"),
                    norm(layer + "layer_norm2"),
                    linear(width, config.feedForward(), layer + "mlp.fc1"),
                    linear(config.feedForward(), width, layer + "mlp.fc2"));
        }

        /** Several names give one product, with their outputs side by side. */
        Linear linear(int inputs, int outputs, String... names) {
            float[] bias = stacked(names, ".bias", 1, outputs).toArray();
            return new Linear(
                    backend.weights(stacked(names, ".weight", outputs, inputs), precision),
                    Epilogue.biased(backend.constant(HostMatrix.of(1, bias.length, bias))));
        }

        Norm norm(String name) {
            return new Norm(
                    backend.constant(checkpoint.matrix(name + ".weight", 1, config.width())),
                    backend.constant(checkpoint.matrix(name + ".bias", 1, config.width())));
        }

        Tensor positions() {
            HostMatrix table =
                    checkpoint.matrix(TOWER + "embeddings.position_embedding.weight", config.patches(), config.width());
            float[] values = new float[table.rows() * table.cols()];
            for (int row = 0; row < table.rows(); row++) {
                table.read(config.patchIn(row), 1, values, row * table.cols());
            }
            return backend.constant(HostMatrix.of(table.rows(), table.cols(), values));
        }

        private HostMatrix stacked(String[] names, String suffix, int rows, int cols) {
            return HostMatrix.stack(Arrays.stream(names)
                    .map(name -> checkpoint.matrix(name + suffix, rows, cols))
                    .toArray(HostMatrix[]::new));
        }
    }
}
