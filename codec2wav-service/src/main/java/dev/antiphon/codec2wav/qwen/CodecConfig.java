package dev.antiphon.codec2wav.qwen;

import dev.antiphon.engine.Past;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.QwenTtsFiles;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The sizes in the codec's {@code config.json}.
 *
 * @param codeWidth of a frame once its codebooks' entries are projected and summed; an entry is half as wide
 * @param latentWidth of what goes into the transformer and comes out
 * @param latentStrides the upsampling that keeps that width
 * @param channels of the first waveform block's input; each block halves them
 * @param blockStrides the upsampling of each of those blocks
 */
public record CodecConfig(
        int sampleRate,
        int codebooks,
        int codebookSize,
        int codeWidth,
        int latentWidth,
        Transformer transformer,
        List<Integer> latentStrides,
        int channels,
        List<Integer> blockStrides) {
    private static final String MODEL_TYPE = "qwen3_tts_tokenizer_12hz";
    private static final int LARGEST_SIZE = 1 << 15;
    private static final int HIGHEST_RATE = 192_000;

    /** @param window how many frames a frame attends to, its own included */
    record Transformer(
            int layers,
            int width,
            int heads,
            int kvHeads,
            int headSize,
            int feedForward,
            int window,
            boolean biased,
            float epsilon,
            double ropeBase) {}

    static CodecConfig read(ModelFiles files) {
        Section top = new Section(files.json(QwenTtsFiles.CONFIG), files.origin(QwenTtsFiles.CONFIG));
        top.require(top.json.path("model_type").asString("").equals(MODEL_TYPE), "model_type must be " + MODEL_TYPE);
        Section decoder = new Section(top.json.path("decoder_config"), top.origin);
        top.require(decoder.json.isObject(), "decoder_config is missing");
        CodecConfig config = new CodecConfig(
                top.number("output_sample_rate", 1000, HIGHEST_RATE),
                decoder.number("num_quantizers", 2, LARGEST_SIZE),
                decoder.size("codebook_size"),
                decoder.number("codebook_dim", 2, LARGEST_SIZE),
                decoder.size("latent_dim"),
                transformer(decoder),
                decoder.sizes("upsampling_ratios"),
                decoder.size("decoder_dim"),
                decoder.sizes("upsample_rates"));
        top.require(
                config.strides().mapToDouble(stride -> stride).reduce(1, (a, b) -> a * b)
                        == top.size("decode_upsample_rate"),
                "decode_upsample_rate must be the product of upsampling_ratios and upsample_rates");
        top.require(
                config.channels >= Math.pow(2, config.blockStrides.size()),
                "decoder_dim is too small to halve for each of upsample_rates");
        return config;
    }

    public int frameSamples() {
        return strides().reduce(1, (a, b) -> a * b);
    }

    private Stream<Integer> strides() {
        return Stream.concat(latentStrides.stream(), blockStrides.stream());
    }

    private static Transformer transformer(Section decoder) {
        decoder.require(decoder.json.path("hidden_act").asString("silu").equals("silu"), "hidden_act must be silu");
        decoder.require(!decoder.json.hasNonNull("rope_scaling"), "rope_scaling is not supported");
        int width = decoder.size("hidden_size");
        int heads = decoder.size("num_attention_heads");
        int kvHeads = decoder.size("num_key_value_heads");
        int headSize = decoder.json.hasNonNull("head_dim") ? decoder.size("head_dim") : width / heads;
        decoder.require(heads % kvHeads == 0, "num_key_value_heads must divide num_attention_heads");
        decoder.require(headSize > 0 && headSize % 2 == 0, "head_dim must be even");
        return new Transformer(
                decoder.size("num_hidden_layers"),
                width,
                heads,
                kvHeads,
                headSize,
                decoder.size("intermediate_size"),
                decoder.number("sliding_window", 2, Past.WIDEST_WINDOW),
                decoder.json.path("attention_bias").asBoolean(false),
                (float) decoder.positive("rms_norm_eps"),
                decoder.positive("rope_theta"));
    }

    private record Section(JsonNode json, String origin) {
        int size(String name) {
            return number(name, 1, LARGEST_SIZE);
        }

        int number(String name, int least, int most) {
            return whole(json.path(name), name, least, most);
        }

        List<Integer> sizes(String name) {
            require(json.path(name).isArray(), name + " must be a list");
            return json.path(name)
                    .valueStream()
                    .map(value -> whole(value, "each of " + name, 1, LARGEST_SIZE))
                    .toList();
        }

        double positive(String name) {
            double value = json.path(name).doubleValue(0);
            require(value > 0 && Double.isFinite(value), name + " must be a number above 0");
            return value;
        }

        void require(boolean holds, String demand) {
            if (!holds) {
                throw new ModelException(origin + ": " + demand);
            }
        }

        private int whole(JsonNode node, String name, int least, int most) {
            int value = node.intValue(-1);
            require(value >= least && value <= most, name + " must be a whole number from " + least + " to " + most);
            return value;
        }
    }
}
