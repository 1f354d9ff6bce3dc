package dev.antiphon.asr.whisper;

import static dev.antiphon.engine.Precision.FLOAT;

import dev.antiphon.asr.whisper.Layers.Attention;
import dev.antiphon.asr.whisper.Layers.FeedForward;
import dev.antiphon.asr.whisper.Layers.Linear;
import dev.antiphon.asr.whisper.Layers.Norm;
import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Epilogue.Activation;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Weights;
import dev.antiphon.models.Checkpoint;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Packs a checkpoint onto a back end. What multiplies all 1,500 audio rows is bound by arithmetic and stays float; what
 * multiplies one token is bound by memory and takes the decoder's precision.
 */
record WhisperWeights(Backend backend, Checkpoint checkpoint, WhisperConfig config) {
    static final int STEM_TAPS = 3;

    record EncoderLayer(Attention attention, FeedForward feedForward) {}

    record DecoderLayer(Attention overText, Attention overAudio, FeedForward feedForward) {}

    /** {@code audioKeysAndValues} turn the encoder's output into each decoder layer's keys and values. */
    record OfEncoder(
            Linear firstConvolution,
            Linear secondConvolution,
            Tensor positions,
            List<EncoderLayer> layers,
            Norm norm,
            List<Linear> audioKeysAndValues) {}

    /** {@code tokens} is the embedding, which also makes the logits. */
    record OfDecoder(Weights tokens, Tensor positions, List<DecoderLayer> layers, Norm norm) {}

    OfEncoder encoder() {
        return new OfEncoder(
                convolution("encoder.conv1"),
                convolution("encoder.conv2"),
                backend.constant(matrix("encoder.embed_positions.weight")),
                layerNames("encoder", config.encoder())
                        .map(layer -> new EncoderLayer(selfAttention(layer, FLOAT), feedForward(layer, FLOAT)))
                        .toList(),
                norm("encoder.layer_norm"),
                layerNames("decoder", config.decoder())
                        .map(layer -> linear(FLOAT, layer + "encoder_attn.", "k_proj", "v_proj"))
                        .toList());
    }

    OfDecoder decoder(Precision precision) {
        return new OfDecoder(
                backend.weights(matrix("decoder.embed_tokens.weight"), precision),
                backend.constant(matrix("decoder.embed_positions.weight")),
                layerNames("decoder", config.decoder())
                        .map(layer -> new DecoderLayer(
                                selfAttention(layer, precision),
                                attention(layer + "encoder_attn", precision, "q_proj"),
                                feedForward(layer, precision)))
                        .toList(),
                norm("decoder.layer_norm"));
    }

    private static Stream<String> layerNames(String name, WhisperConfig.Stack stack) {
        return IntStream.range(0, stack.layers()).mapToObj(index -> name + ".layers." + index + ".");
    }

    private Attention selfAttention(String layer, Precision precision) {
        return attention(layer + "self_attn", precision, "q_proj", "k_proj", "v_proj");
    }

    private Attention attention(String name, Precision precision, String... inputs) {
        return new Attention(
                norm(name + "_layer_norm"),
                linear(precision, name + ".", inputs),
                linear(precision, name + ".", "out_proj"));
    }

    private FeedForward feedForward(String layer, Precision precision) {
        Linear up = linear(precision, layer, "fc1");
        return new FeedForward(
                norm(layer + "final_layer_norm"),
                new Linear(up.weights(), up.epilogue().then(Activation.GELU)),
                linear(precision, layer, "fc2"));
    }

    private Linear convolution(String name) {
        return new Linear(
                backend.weights(matrix(name + ".weight").tapMajor(STEM_TAPS), FLOAT),
                Epilogue.biased(backend.constant(matrix(name + ".bias"))).then(Activation.GELU));
    }

    /** Several projections of one input become one product. */
    private Linear linear(Precision precision, String prefix, String... names) {
        HostMatrix stacked = HostMatrix.stack(
                Stream.of(names).map(name -> matrix(prefix + name + ".weight")).toArray(HostMatrix[]::new));
        float[] bias = new float[stacked.rows()];
        for (int i = 0; i < names.length; i++) {
            if (!names[i].equals("k_proj")) { // Keys have no bias.
                matrix(prefix + names[i] + ".bias").read(0, 1, bias, i * bias.length / names.length);
            }
        }
        return new Linear(
                backend.weights(stacked, precision),
                Epilogue.biased(backend.constant(HostMatrix.of(1, bias.length, bias))));
    }

    private Norm norm(String name) {
        return new Norm(backend.constant(matrix(name + ".weight")), backend.constant(matrix(name + ".bias")));
    }

    private HostMatrix matrix(String name) {
        return checkpoint.matrix("model." + name);
    }
}
