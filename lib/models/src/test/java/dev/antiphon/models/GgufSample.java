package dev.antiphon.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The least GGUF file that opens, for a test to alter. */
final class GgufSample {
    private record Tensor(int type, FloatBuffer values, List<Long> dimensions) {}

    private final Map<String, Object> metadata = new LinkedHashMap<>();
    private final Map<String, Tensor> tensors = new LinkedHashMap<>();

    GgufSample() {
        with("general.architecture", "llama");
        with("llama.block_count", 1).with("llama.context_length", 128);
        with("llama.embedding_length", 4).with("llama.feed_forward_length", 8);
        with("llama.attention.head_count", 1);
        with("tokenizer.ggml.model", "gpt2").with("tokenizer.ggml.pre", "smollm");
        with("tokenizer.ggml.tokens", List.of("a", "b", "ab")).with("tokenizer.ggml.merges", List.of("a b"));
        tensor("token_embd.weight", 0, new float[64], 4, 16);
        tensor("blk.0.attn_q.weight", 0, new float[256], 4, 64);
    }

    GgufSample with(String key, Object value) {
        metadata.put(key, value);
        return this;
    }

    /** The values are written as F32 whatever the type, and the innermost dimension comes first. */
    GgufSample tensor(String name, int type, float[] values, long... dimensions) {
        tensors.put(
                name,
                new Tensor(
                        type,
                        FloatBuffer.wrap(values),
                        Arrays.stream(dimensions).boxed().toList()));
        return this;
    }

    byte[] bytes() {
        ByteBuffer out = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
        out.put("GGUF".getBytes(UTF_8)).putInt(3).putLong(tensors.size()).putLong(metadata.size());
        metadata.forEach((key, value) -> put(put(out, key).putInt(typeOf(value)), value));
        long offset = 0;
        for (var tensor : tensors.entrySet()) {
            put(out, tensor.getKey()).putInt(tensor.getValue().dimensions.size());
            tensor.getValue().dimensions.forEach(out::putLong);
            out.putInt(tensor.getValue().type).putLong(offset);
            offset += aligned(tensor.getValue().values.capacity() * Float.BYTES);
        }
        for (Tensor tensor : tensors.values()) {
            out.position(aligned(out.position()));
            for (float value : tensor.values.array()) {
                out.putFloat(value);
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    ModelFiles open(Path folder) {
        return open(folder, bytes());
    }

    static ModelFiles open(Path folder, byte[] bytes) {
        try {
            Path file = Files.write(folder.resolve("sample.gguf"), bytes);
            return new ModelStore(Map.of(), System.err).openLanguageModel(file.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int aligned(int position) {
        return Math.ceilDiv(position, 32) * 32;
    }

    private static int typeOf(Object value) {
        return switch (value) {
            case Integer _ -> 5;
            case Float _ -> 6;
            case Boolean _ -> 7;
            case String _ -> 8;
            default -> 9;
        };
    }

    private static ByteBuffer put(ByteBuffer out, Object value) {
        return switch (value) {
            case Integer number -> out.putInt(number);
            case Float number -> out.putFloat(number);
            case Boolean flag -> out.put((byte) (flag ? 1 : 0));
            case String text -> out.putLong(text.getBytes(UTF_8).length).put(text.getBytes(UTF_8));
            case List<?> list -> {
                out.putInt(typeOf(list.getFirst())).putLong(list.size());
                list.forEach(element -> put(out, element));
                yield out;
            }
            default -> throw new IllegalArgumentException(value.toString());
        };
    }
}
