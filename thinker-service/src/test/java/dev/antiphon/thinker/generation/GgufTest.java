package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.Tokenizer;
import dev.antiphon.stage.Description;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoints that the gguf package has written without loss must give what transformers got from the originals. */
class GgufTest {
    @TempDir
    static Path folder;

    private static ModelFiles smolLm;

    @BeforeAll
    static void convertSmolLm() throws IOException, InterruptedException {
        ModelFiles original = References.smolLm();
        Generator.fetch(original);
        smolLm = converted(original.file("config.json").getParent(), "smollm.gguf", "BF16");
    }

    @Test
    void smolLmGivesTransformersLogits() {
        assertThat(LlamaTest.largestDifference(new CpuDevice(), smolLm, References.SMOLLM))
                .isLessThan(1e-3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"llama", "qwen2", "qwen3"})
    void eachArchitectureGivesTransformersLogits(String type) throws IOException, InterruptedException {
        ModelFiles files = converted(References.tiny(type).file("config.json").getParent(), type + ".gguf", "F32");

        assertThat(LlamaTest.largestDifference(new CpuDevice(), files, References.ofTiny(type)))
                .isLessThan(1e-4);
    }

    @Test
    void thePromptAndTheEndOfATurnComeFromTheFile() {
        ChatTemplate template = ChatTemplate.read(smolLm);

        assertThat(template.render(References.messages(), List.of()))
                .isEqualTo(References.SMOLLM.get("prompt").asString());
        assertThat(template.endOfTurn()).isEqualTo("<|im_end|>");
        assertThat(Defaults.read(smolLm).stopTokens()).containsExactlyInAnyOrder(0, 2);
    }

    @Test
    void tokensAreThoseOfTheOriginalTokenizer() {
        String[] pieces = "Hello| world|I'll|DON'T| |   |\n|\r\n|\t|12345|3.14|٣٤|naïve|e\u0301|你好|👩‍🚀|...|<|{}|\0"
                .split("\\|", -1);
        Random random = new Random(1);
        try (Tokenizer original = Tokenizer.open(References.smolLm());
                Tokenizer made = Tokenizer.open(smolLm)) {
            for (int i = 0; i < 200; i++) {
                var text = new StringBuilder();
                random.ints(12, 0, pieces.length + 1)
                        .forEach(piece -> text.append(piece < pieces.length ? pieces[piece] : "<|im_end|>"));
                int[] tokens = original.encode(text.toString());
                assertThat(made.encode(text.toString())).as("%s", text).isEqualTo(tokens);
                assertThat(made.decode(tokens)).isEqualTo(original.decode(tokens));
            }
        }
    }

    @Test
    void theFileIsWhatIsHashedForTheStatus() {
        assertThat(Description.Model.of(smolLm).weights())
                .isEqualTo(Map.of("smollm.gguf", folder.resolve("smollm.gguf")));
    }

    private static ModelFiles converted(Path checkpoint, String name, String type)
            throws IOException, InterruptedException {
        String file = folder.resolve(name).toString();
        Fixtures.runReference("write_gguf.py", List.of(checkpoint.toString(), file, type));
        return ModelStore.fromEnvironment().openLanguageModel(file);
    }
}
