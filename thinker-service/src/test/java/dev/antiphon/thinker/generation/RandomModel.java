package dev.antiphon.thinker.generation;

import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import tools.jackson.databind.json.JsonMapper;

/** Random weights in the default model's shape, so that speed can be measured without a download. */
final class RandomModel {
    private static final int LAYERS = 32;
    private static final int WIDTH = 960;
    private static final int KV_WIDTH = 320;
    private static final int FEED_FORWARD = 2560;
    private static final int VOCABULARY = 49_152;
    private static final String CONFIG = """
            {"model_type": "llama", "num_hidden_layers": %d, "hidden_size": %d, "intermediate_size": %d,
             "vocab_size": %d, "num_attention_heads": 15, "num_key_value_heads": 5,
             "max_position_embeddings": 8192, "tie_word_embeddings": true}
            """.formatted(LAYERS, WIDTH, FEED_FORWARD, VOCABULARY);

    private RandomModel() {}

    /** It takes 0.7 GB of the temporary folder until the JVM ends. */
    static ModelFiles write() throws IOException {
        Path folder = Files.createTempDirectory("random-model");
        Path config = folder.resolve("config.json");
        Path weights = folder.resolve("model.safetensors");
        List.of(folder, config, weights).forEach(path -> path.toFile().deleteOnExit());
        Files.writeString(config, CONFIG);

        Map<String, Object> header = new LinkedHashMap<>();
        long bytes = 0;
        for (var tensor : shapes().entrySet()) {
            long start = bytes;
            bytes += tensor.getValue().stream().reduce(Short.BYTES, Math::multiplyExact);
            header.put(
                    "model." + tensor.getKey() + ".weight",
                    Map.of("dtype", "BF16", "shape", tensor.getValue(), "data_offsets", List.of(start, bytes)));
        }
        byte[] json = JsonMapper.shared().writeValueAsBytes(header);
        ByteBuffer noise = littleEndian(2_000_006);
        for (var random = new Random(0); noise.hasRemaining(); ) {
            noise.putShort((short) (Float.floatToRawIntBits((float) random.nextGaussian(0, 0.2)) >> 16));
        }
        try (var out = FileChannel.open(weights, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            out.write(littleEndian(Long.BYTES).putLong(0, json.length));
            out.write(ByteBuffer.wrap(json));
            for (long left = bytes; left > 0; ) {
                left -= out.write(noise.clear().limit((int) Math.min(left, noise.capacity())));
            }
        }
        return ModelStore.fromEnvironment().open(folder.toString());
    }

    private static Map<String, List<Integer>> shapes() {
        Map<String, List<Integer>> shapes = new LinkedHashMap<>();
        shapes.put("embed_tokens", List.of(VOCABULARY, WIDTH));
        shapes.put("norm", List.of(WIDTH));
        for (int i = 0; i < LAYERS; i++) {
            String layer = "layers." + i + ".";
            shapes.put(layer + "input_layernorm", List.of(WIDTH));
            shapes.put(layer + "self_attn.q_proj", List.of(WIDTH, WIDTH));
            shapes.put(layer + "self_attn.k_proj", List.of(KV_WIDTH, WIDTH));
            shapes.put(layer + "self_attn.v_proj", List.of(KV_WIDTH, WIDTH));
            shapes.put(layer + "self_attn.o_proj", List.of(WIDTH, WIDTH));
            shapes.put(layer + "post_attention_layernorm", List.of(WIDTH));
            shapes.put(layer + "mlp.gate_proj", List.of(FEED_FORWARD, WIDTH));
            shapes.put(layer + "mlp.up_proj", List.of(FEED_FORWARD, WIDTH));
            shapes.put(layer + "mlp.down_proj", List.of(WIDTH, FEED_FORWARD));
        }
        return shapes;
    }

    private static ByteBuffer littleEndian(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
