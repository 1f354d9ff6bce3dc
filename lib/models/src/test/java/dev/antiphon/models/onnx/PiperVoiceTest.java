package dev.antiphon.models.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PiperVoiceTest {
    private final ModelStore store = ModelStore.fromEnvironment();

    @TempDir
    Path folder;

    @Test
    void aNameARevisionAFolderAndAFileGiveTheSameCodec() throws IOException {
        PiperVoice named = PiperVoice.open(store, PiperVoice.DEFAULT);
        Path graph = Files.createSymbolicLink(folder.resolve(PiperVoice.DEFAULT + ".onnx"), named.graph());
        Files.copy(Path.of(named.graph() + ".json"), Path.of(graph + ".json"));

        assertThat(named.sampleRate()).isEqualTo(22_050);
        assertThat(codec(PiperVoice.DEFAULT))
                .startsWith("piper/en_US-ljspeech-medium/")
                .isEqualTo(codec(PiperVoice.DEFAULT + "@" + named.revision()))
                .isEqualTo(codec(folder.toString()))
                .isEqualTo(codec(graph.toString()));
    }

    @Test
    void aWrongReferenceNamesItsFault() throws IOException {
        assertRefused("ljspeech", "such as en_US-ljspeech-medium");
        assertRefused("", "such as en_US-ljspeech-medium");
        assertRefused(folder + "/absent.onnx", "there is no Piper voice at");
        assertRefused(folder.toString(), "must hold exactly one .onnx file");
        Files.createFile(folder.resolve("voice.onnx"));
        assertRefused(folder.toString(), "has no voice.onnx.json");
        Files.writeString(folder.resolve("voice.onnx.json"), "{}");
        assertRefused(folder.toString(), "it has no audio.sample_rate");
    }

    private String codec(String reference) {
        PiperVoice voice = PiperVoice.open(store, reference);
        try (OnnxGraph graph = OnnxGraph.open(voice.graph())) {
            return voice.codec(PiperCut.of(graph));
        }
    }

    private void assertRefused(String reference, String reason) {
        assertThatThrownBy(() -> PiperVoice.open(store.offline(), reference))
                .isInstanceOf(ModelException.class)
                .hasMessageContaining(reason);
    }
}
