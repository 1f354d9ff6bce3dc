package dev.antiphon.models;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.OnnxNode;
import dev.antiphon.models.onnx.PiperCut;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.Fuzz;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A damaged file of weights is read to its last value, or refused. */
class WeightsFuzzTest {
    private static final String SAFETENSORS_HEADER = """
            {"__metadata__":{"format":"pt"},"a":{"dtype":"F32","shape":[2,3],"data_offsets":[0,24]},\
            "b":{"dtype":"BF16","shape":[4],"data_offsets":[24,32]},\
            "c":{"dtype":"F16","shape":[2,2,2],"data_offsets":[32,48]},\
            "empty":{"dtype":"F32","shape":[0,5],"data_offsets":[48,48]}}""";

    @TempDir
    Path folder;

    @Test
    void safetensors() throws InterruptedException {
        Fuzz.run("safetensors", 2_000, ModelException.class, mutator -> {
            boolean binary = mutator.oneIn(4);
            byte[] header =
                    (binary ? SAFETENSORS_HEADER : mutator.json(List.of(SAFETENSORS_HEADER))).getBytes(ISO_8859_1);
            byte[] bytes = ByteBuffer.allocate(Long.BYTES + header.length + 48)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(header.length)
                    .put(header)
                    .array();
            Path path = save("model.safetensors", binary ? mutator.bytes(bytes, 40) : bytes);
            try (WeightFile file = WeightFile.open(path)) {
                new SafetensorsFile(file).readHeader().values().forEach(WeightsFuzzTest::readAll);
            }
        });
    }

    @Test
    void gguf() throws InterruptedException {
        GgufSample rich = new GgufSample()
                .with("general.alignment", 32)
                .with("general.sampling.temp", 0.7f)
                .with("llama.rope.freq_base", 500_000f)
                .with("llama.rope.scaling.factor", 1f)
                .with("llama.attention.key_length", 4)
                .with("llama.attention.layer_norm_rms_epsilon", 1e-5f)
                .with("tokenizer.ggml.token_type", List.of(1, 3, 1))
                .with("tokenizer.ggml.eos_token_id", 1)
                .with("tokenizer.ggml.add_bos_token", true)
                .with("tokenizer.chat_template", "{{ messages }}")
                .tensor("rope_freqs.weight", 0, new float[] {1, 1}, 2)
                .tensor("blk.0.attn_k.bias", 0, new float[8], 8)
                .tensor("blk.0.ffn_up.weight", 8, new float[20], 32, 2)
                .tensor("blk.0.ffn_down.weight", 12, new float[40], 256, 1);
        List<byte[]> samples = List.of(new GgufSample().bytes(), rich.bytes());
        Fuzz.run("GGUF", 2_000, ModelException.class, mutator -> {
            Path path = save("model.gguf", mutator.bytes(mutator.pick(samples), 1_300));
            GgufModel model = new GgufModel("model", "", "model.gguf", path);
            List.of("config.json", "generation_config.json", "tokenizer_config.json", "tokenizer.json")
                    .forEach(model::json);
            try (WeightFile file = WeightFile.open(path)) {
                model.tensors(file).values().forEach(WeightsFuzzTest::readAll);
            }
        });
    }

    /** Up to where ONNX Runtime's own parser takes over. */
    @Test
    void onnx() throws Exception {
        byte[] sample = Files.readAllBytes(Fixtures.root().resolve("lib/testing/voices/tiny.onnx"));
        Fuzz.run("ONNX", 500, ModelException.class, mutator -> {
            Path path = save("voice.onnx", mutator.bytes(sample, sample.length));
            try (OnnxGraph graph = OnnxGraph.open(path)) {
                var _ = PiperCut.of(graph);
                var _ = graph.inputs();
                var _ = graph.outputs();
                for (OnnxNode node : graph.nodes()) {
                    if (node.operation().startsWith("Conv") && node.inputs().size() > 1) {
                        var _ = node.firstOf("pads", 0);
                        var _ = graph.matrix(node.inputs().get(1));
                    }
                }
            }
        });
    }

    /** As a new file: ext4 waits for the disk when one is overwritten. */
    private Path save(String name, byte[] bytes) throws IOException {
        Files.deleteIfExists(folder.resolve(name));
        return Files.write(folder.resolve(name), bytes);
    }

    private static void readAll(NamedTensor tensor) {
        var _ = tensor.asMatrix().toArray();
    }
}
