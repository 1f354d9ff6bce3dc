package dev.antiphon.models;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QwenTtsFilesTest extends StoreFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "en_US-ljspeech-medium",
                "en_US-ljspeech-medium@refs/pr/1",
                "voices/mine.onnx",
                "voices/english,voices/german",
                "./absent"
            })
    void leavesPipersNamesAloneWithoutAskingTheHub(String reference) {
        assertThat(QwenTtsFiles.find(store(), reference)).isEmpty();
        assertThat(hub.requests).isEmpty();
    }

    @Test
    void leavesAFolderOfPiperVoicesAloneWhateverItsConfiguration() throws IOException {
        Path folder = checkpoint("piper", "{}", "weights");
        Files.createFile(folder.resolve("mine.onnx"));

        assertThat(QwenTtsFiles.find(store(), folder.toString())).isEmpty();
    }

    @Test
    void refusesAnotherKindOfModel() {
        assertFailsInOneLine(() -> QwenTtsFiles.find(store(), MockHub.MODEL), MockHub.MODEL, "qwen3_tts");
    }

    @Test
    void namesACodecByItsConfigurationAndWeightsAndNotByItsPlace() throws IOException {
        String codec = codec(checkpoint("first", "{}", "weights"));

        assertThat(codec).startsWith("qwen3-tts/").isEqualTo(codec(checkpoint("copy", "{}", "weights")));
        assertThat(codec).isNotEqualTo(codec(checkpoint("tuned", "{}", "weightz")));
        assertThat(codec).isNotEqualTo(codec(checkpoint("configured", "{\"a\": 1}", "weights")));
    }

    private String codec(Path folder) {
        return QwenTtsFiles.find(store(), folder.toString()).orElseThrow().codec();
    }

    private Path checkpoint(String name, String codecConfig, String codecWeights) throws IOException {
        Path codec = Files.createDirectories(home.resolve(name + "/speech_tokenizer"));
        Files.writeString(codec.resolve("config.json"), codecConfig);
        Files.writeString(codec.resolve("model.safetensors"), codecWeights);
        Files.writeString(codec.resolveSibling("config.json"), "{\"model_type\": \"qwen3_tts\"}");
        return home.resolve(name);
    }
}
