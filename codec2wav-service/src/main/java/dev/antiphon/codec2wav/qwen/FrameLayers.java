package dev.antiphon.codec2wav.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Fusions;
import dev.antiphon.engine.Fusions.Norm;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.layers.Rotary;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The half of the decoder that has one row a frame: the codebooks, a convolution and a transformer. */
final class FrameLayers {
    private static final int TAPS = 3;

    private record Layer(
            Norm attentionNorm,
            Linear queryKeyValue,
            Memory memory,
            Linear attentionOut,
            Norm feedForwardNorm,
            Linear gateAndUp,
            Linear down) {}

    private final Backend backend;
    private final CodecConfig.Transformer sizes;
    private final int queryWidth;
    private final int keyWidth;
    private final CodeEmbedding embedding;
    private final CausalConvolution convolution;
    private final Linear in;
    private final List<Layer> layers = new ArrayList<>();
    private final Tensor angles;
    private final Norm lastNorm;
    private final Linear out;

    private final Tensor residual;
    private final Tensor normalised;

    // These take turns.
    private final Tensor left;
    private final Tensor right;

    FrameLayers(Loader loader, CodecConfig config, int mostFrames) {
        backend = loader.backend();
        sizes = config.transformer();
        queryWidth = sizes.heads() * sizes.headSize();
        keyWidth = sizes.kvHeads() * sizes.headSize();
        embedding = CodeEmbedding.load(loader, config);
        convolution = CausalConvolution.load(loader, "pre_conv", config.latentWidth(), config.codeWidth(), TAPS, 1);
        in = loader.linear("pre_transformer.input_proj", sizes.width(), config.latentWidth());
        for (int i = 0; i < sizes.layers(); i++) {
            layers.add(layer(loader, "pre_transformer.layers." + i + "."));
        }
        angles = backend.constant(Rotary.unscaled(sizes.ropeBase()).angles(sizes.window(), sizes.headSize()));
        lastNorm = norm(loader, "pre_transformer.norm");
        out = loader.linear("pre_transformer.output_proj", config.latentWidth(), sizes.width());

        int widest = IntStream.of(
                        Math.max(config.codebooks(), TAPS) * config.codeWidth(),
                        config.latentWidth(),
                        queryWidth + 2 * keyWidth,
                        2 * sizes.feedForward())
                .max()
                .orElseThrow();
        residual = backend.floats(mostFrames, sizes.width());
        normalised = backend.floats(mostFrames, sizes.width());
        left = backend.floats(mostFrames, widest);
        right = backend.floats(mostFrames, widest);
    }

    /** How many earlier frames a frame's latent depends on. Each layer looks back from where the one after it did. */
    int reach() {
        return convolution.memory().reach()
                + layers.stream().mapToInt(layer -> layer.memory.reach()).sum();
    }

    /** Leaves a row for each frame at the start of {@code latents}. */
    void run(Tensor frames, Tensor entries, Tensor latents) {
        Tensor codes = embedding.apply(backend, entries, left, right);
        Tensor x = in.apply(backend, convolution.apply(backend, frames, codes, left, right), residual);
        Fusions fusions = backend.fusions();
        Tensor scratch = normalised.firstRows(x.rows());
        Tensor projected = right.reshape(x.rows(), queryWidth + 2 * keyWidth);
        Tensor attended = left.reshape(x.rows(), queryWidth);
        Tensor gateAndUp = right.reshape(x.rows(), 2 * sizes.feedForward());
        Tensor gated = left.reshape(x.rows(), sizes.feedForward());
        for (Layer layer : layers) {
            fusions.normedLinear(x, layer.attentionNorm, layer.queryKeyValue.projection(), scratch, projected);
            backend.attendWindow(
                    projected.colRange(0, queryWidth),
                    projected.colRange(queryWidth, 2 * keyWidth),
                    layer.memory.of(frames),
                    angles,
                    attended);
            layer.attentionOut.applyAndAdd(backend, attended, x, x);
            fusions.normedSwiGlu(x, layer.feedForwardNorm, layer.gateAndUp.projection(), scratch, gateAndUp, gated);
            layer.down.applyAndAdd(backend, gated, x, x);
        }
        Tensor result = latents.reshape(x.rows(), out.weights().outputs());
        fusions.normedLinear(x, lastNorm, out.projection(), scratch, result);
    }

    private Norm norm(Loader loader, String name) {
        return new Norm(loader.vector(name + ".weight", sizes.width()), sizes.epsilon());
    }

    private Layer layer(Loader loader, String name) {
        int width = sizes.width();
        String attention = name + "self_attn.";
        HostMatrix queryKeyValue = HostMatrix.stack(
                loader.matrix(attention + "q_proj.weight", queryWidth, width),
                loader.matrix(attention + "k_proj.weight", keyWidth, width),
                loader.matrix(attention + "v_proj.weight", keyWidth, width));
        HostMatrix gateAndUp = HostMatrix.stack(
                loader.matrix(name + "mlp.gate_proj.weight", sizes.feedForward(), width),
                loader.matrix(name + "mlp.up_proj.weight", sizes.feedForward(), width));
        return new Layer(
                norm(loader, name + "input_layernorm"),
                loader.product(queryKeyValue, sizes.biased() ? biases(loader, attention) : null),
                loader.memory(sizes.window() - 1, 2 * keyWidth),
                loader.scaledLinear(
                        attention + "o_proj", sizes.biased(), name + "self_attn_layer_scale.scale", width, queryWidth),
                norm(loader, name + "post_attention_layernorm"),
                loader.product(gateAndUp, null),
                loader.scaledLinear(
                        name + "mlp.down_proj", false, name + "mlp_layer_scale.scale", width, sizes.feedForward()));
    }

    private HostMatrix biases(Loader loader, String attention) {
        float[] all = new float[queryWidth + 2 * keyWidth];
        loader.matrix(attention + "q_proj.bias", queryWidth).read(0, 1, all, 0);
        loader.matrix(attention + "k_proj.bias", keyWidth).read(0, 1, all, queryWidth);
        loader.matrix(attention + "v_proj.bias", keyWidth).read(0, 1, all, queryWidth + keyWidth);
        return HostMatrix.of(1, all.length, all);
    }
}
