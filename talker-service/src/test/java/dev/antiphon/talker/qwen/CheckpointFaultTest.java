package dev.antiphon.talker.qwen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelStore;
import dev.antiphon.talker.TalkerApplication;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.FileSystemUtils;

/** What {@code pull}, {@code doctor} and a start say of a checkpoint that cannot be used. */
class CheckpointFaultTest {
    @TempDir
    Path folder;

    @BeforeEach
    void copyTheCheckpoint() throws IOException {
        FileSystemUtils.copyRecursively(Fixtures.tinyQwenTts(), folder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            config.json            | "custom_voice"            | "base"                     | tts_model_type
            config.json            | "codec_bos_id": 165       | "codec_bos_id": 5000       | talker_config.codec_bos_id
            config.json            | "ash": 1064               | "ash": "low"               | talker_config.spk_id.ash
            config.json            | "cedar": "sichuan_dialect"| "cedar": "other"           | spk_is_dialect.cedar
            config.json            | "num_key_value_heads": 2  | "num_key_value_heads": 3   | num_key_value_heads
            config.json            | "text_vocab_size": 448    | "text_vocab_size": 300     | ids below 300
            generation_config.json | "top_p": 1.0              | "top_p": 0.8               | top-k alone
            generation_config.json | "temperature": 0.9        | "temperature": "warm"      | temperature
            merges.txt             | #version: 0.2             | no such merge              | line 1
            """)
    void aBadValueIsNamed(String file, String before, String after, String named) throws IOException {
        edit(file, before, after);

        assertThatThrownBy(this::pull).isInstanceOf(ModelException.class).hasMessageContaining(named);
    }

    @ParameterizedTest
    @ValueSource(strings = {"generation_config.json", "vocab.json", "speech_tokenizer/model.safetensors"})
    void aMissingFileIsNamed(String file) throws IOException {
        pull();
        Files.delete(folder.resolve(file));

        assertThatThrownBy(this::pull).isInstanceOf(ModelException.class).hasMessageContaining("has no " + file);
    }

    @Test
    void weightsOfAnotherShapeAreNamed() throws IOException {
        edit("config.json", "\"text_hidden_size\": 24", "\"text_hidden_size\": 32");

        assertThatThrownBy(() -> new Rig(new CpuDevice(), folder, new Rig.Setup(true, 1, 1)))
                .isInstanceOf(ModelException.class)
                .hasMessageContaining("text_embedding");
    }

    private void edit(String file, String before, String after) throws IOException {
        String text = Files.readString(folder.resolve(file));
        assertThat(text).contains(before);
        Files.writeString(folder.resolve(file), text.replace(before, after));
    }

    private void pull() {
        TalkerApplication.pull(ModelStore.fromEnvironment().offline(), folder.toString());
    }
}
