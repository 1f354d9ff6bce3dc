package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The small random checkpoint of each architecture, as transformers saved it and with changes. */
class ArchitectureTest {
    private static final double TOLERANCE = 1e-4;
    private static final Generator.Options OPTIONS = new Generator.Options(Precision.FLOAT, 256, 100);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"qwen2", "qwen3"})
    void logitsAreThoseOfTransformers(String type) {
        assertThat(LlamaTest.largestDifference(new CpuDevice(), References.tiny(type), References.ofTiny(type)))
                .isLessThan(TOLERANCE);
    }

    /** The template, the tokenizer, recorded steps and the second of two end tokens, all at once. */
    @ParameterizedTest
    @ValueSource(strings = {"qwen2", "qwen3"})
    void theGreedyReplyIsThatOfTransformers(String type) throws IOException, InterruptedException {
        assertGreedyReply(new CpuDevice(), type, folder);
    }

    static void assertGreedyReply(Device device, String type, Path folder) throws IOException, InterruptedException {
        JsonNode reference = References.ofTiny(type);
        try (var pool = new ComputePool(2);
                var generator = new Generator(withTemplate(type, folder), OPTIONS, device, pool)) {
            var sampling = new Request.Sampling(0f, null, null, 100);
            Generation reply = generator.start(
                    new Request(References.messages(reference), Tools.NONE, sampling, Request.Purpose.TEXT, false));

            assertThat(GeneratorTest.text(reply))
                    .isEqualTo(reference.get("reply").asString());
            assertThat(reply.summary().truncated()).isFalse();
            assertThat(reply.summary().promptTokens())
                    .isEqualTo(reference.get("tokens").size());
        }
    }

    /** Published checkpoints have these forms, from before transformers 5. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            llama | {"rope_parameters": null, "rope_theta": 1000, "rope_scaling": {"rope_type": "llama3", "factor": 8, \
                     "low_freq_factor": 1, "high_freq_factor": 4, "original_max_position_embeddings": 64}}
            qwen2 | {"rope_parameters": null, "rope_theta": 1e6, "layer_types": null, "sliding_window": 8, \
                     "max_window_layers": 1, "use_sliding_window": false}
            qwen3 | {"rope_parameters": null, "rope_theta": 1e6, "layer_types": null, "sliding_window": 8, \
                     "max_window_layers": 2, "use_sliding_window": true, "rope_scaling": null}
            """)
    void anOlderConfigGivesTheSameLogits(String type, String changes) throws IOException {
        assertThat(LlamaTest.largestDifference(
                        new CpuDevice(), changed(type, changes, folder), References.ofTiny(type)))
                .isLessThan(TOLERANCE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            llama | {"model_type": "gpt2"}                                   | is a gpt2 model, and the thinker runs only these types: llama, qwen2, qwen3
            qwen3 | {"model_type": "qwen3_moe"}                              | is a qwen3_moe model
            qwen2 | {"architectures": ["Qwen2ForRewardModel"]}               | is a Qwen2ForRewardModel
            llama | {"hidden_act": "gelu"}                                   | the activation gelu
            qwen3 | {"quantization_config": {"quant_method": "fp8"}}         | is quantised (fp8)
            qwen3 | {"layer_types": ["full_attention", "sliding_attention"]} | sliding-window attention
            qwen2 | {"layer_types": null, "use_sliding_window": true, "sliding_window": 8, "max_window_layers": 1} | sliding-window attention
            qwen3 | {"rope_parameters": {"rope_type": "dynamic"}}            | dynamic RoPE scaling
            qwen2 | {"rope_scaling": {"type": "yarn", "factor": 4}}          | yarn RoPE scaling
            llama | {"partial_rotary_factor": 0.5}                           | partial RoPE
            qwen2 | {"num_key_value_heads": 4}                               | 6 attention heads, which its 4 KV heads do not divide
            qwen3 | {"head_dim": 5}                                          | heads of 5 elements
            qwen3 | {"head_dim": null}                                       | q_proj.weight are 80 × 32, but config.json calls for 512 × 32
            qwen3 | {"model_type": "qwen2"}                                  | no weights named model.layers.0.self_attn.q_proj.bias
            llama | {"model_type": "qwen3"}                                  | no weights named model.layers.0.self_attn.q_norm.weight
            idefics3 | {"text_config": {"model_type": "mistral"}}            | is a mistral model
            idefics3 | {"quantization_config": {"quant_method": "awq"}}      | is quantised (awq)
            qwen2 | {"tie_word_embeddings": false}                           | no weights named lm_head.weight
            """)
    void whatCannotBeRunIsRefusedByName(String type, String changes, String words) throws IOException {
        ModelFiles files = changed(type, changes, folder);
        try (Backend backend = new CpuDevice().open()) {
            assertThatThrownBy(() -> new OneSequence(backend, files, Precision.FLOAT, 32))
                    .isInstanceOf(ModelException.class)
                    .hasMessageContaining(words);
        }
    }

    /** transformers computes the same under either name. */
    @ParameterizedTest
    @ValueSource(strings = {"idefics3", "smolvlm"})
    void logitsAfterPicturesAreThoseOfTransformers(String type) throws IOException {
        ModelFiles files = changed("idefics3", "{\"model_type\": \"" + type + "\"}", folder);
        try (var pool = new ComputePool(2);
                var model = new Sighted(files, new CpuDevice(), pool)) {
            assertThat(model.largestDifference(References.ofTiny("idefics3"))).isLessThan(TOLERANCE);
        }
    }

    @Test
    void aTruncatedOrMissingShardIsNamed() throws IOException {
        ModelFiles files = withTemplate("qwen3", folder);
        List<String> shards = Checkpoint.shardNames(files);
        assertThat(shards).hasSizeGreaterThan(1);
        Path last = files.file(shards.getLast());
        byte[] whole = Files.readAllBytes(last);
        try (var pool = new ComputePool(1)) {
            Files.write(last, Arrays.copyOf(whole, whole.length - 1));
            assertThatThrownBy(() -> new Generator(files, OPTIONS, new CpuDevice(), pool))
                    .isInstanceOf(ModelException.class)
                    .hasMessageContaining(shards.getLast() + " is damaged: it is truncated");

            Files.delete(last);
            assertThatThrownBy(() -> new Generator(files, OPTIONS, new CpuDevice(), pool))
                    .isInstanceOf(ModelException.class)
                    .hasMessageContaining("has no " + shards.getLast());
        }
    }

    static ModelFiles withTemplate(String type, Path folder) throws IOException {
        String template =
                "chat_templates/" + References.ofTiny(type).get("template").asString() + ".jinja";
        Files.copy(Fixtures.packageFile("trl", template), folder.resolve("chat_template.jinja"));
        return changed(type, "{}", folder);
    }

    /** A copy of the checkpoint, with {@code changes} replacing keys of its config. */
    private static ModelFiles changed(String type, String changes, Path folder) throws IOException {
        ModelFiles original = References.tiny(type);
        try (Stream<Path> files = Files.list(original.file("config.json").getParent())) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(file.getFileName()));
            }
        }
        ObjectNode config = original.json("config.json").asObject();
        JsonMapper.shared()
                .writeValue(
                        folder.resolve("config.json"),
                        config.setAll(JsonMapper.shared().readTree(changes).asObject()));
        return ModelStore.fromEnvironment().open(folder.toString());
    }
}
