package dev.antiphon.models.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
        assertRefused(folder.toString(), "holds no .onnx file");
        Files.createFile(folder.resolve("voice.onnx"));
        assertRefused(folder.toString(), "has no voice.onnx.json");
        Files.writeString(folder.resolve("voice.onnx.json"), "{}");
        assertRefused(folder.toString(), "it has no audio.sample_rate");
    }

    @Test
    void aListKeepsItsOrderAndAFolderGivesAllItsVoices() throws IOException {
        Path several = Files.createDirectory(folder.resolve("mine, all"));
        for (String name : List.of("b", "a", "._a")) {
            Files.createFile(several.resolve(name + ".onnx"));
            Files.writeString(
                    several.resolve(name + ".onnx.json"),
                    "{\"audio\":{\"sample_rate\":16000},\"num_speakers\":3,\"speaker_id_map\":{\"kim\":2,\"lee\":0}}");
        }

        assertThat(PiperVoice.openAll(store, several.toString()))
                .map(PiperVoice::name)
                .containsExactly("a", "b");

        Path plain = Files.move(several, folder.resolve("mine"));
        List<PiperVoice> listed = PiperVoice.openAll(store, plain + "/b.onnx, " + PiperVoice.DEFAULT + ",");
        assertThat(listed).map(PiperVoice::name).containsExactly("b", PiperVoice.DEFAULT);
        assertThat(listed).map(PiperVoice::speakers).containsExactly(List.of("lee", "1", "kim"), List.of());
        assertThatThrownBy(() -> PiperVoice.openAll(store, plain + "," + plain + "/a.onnx"))
                .hasMessageContaining("two voices are named a");
        assertThatThrownBy(() -> PiperVoice.openAll(store, " , "))
                .hasMessageContaining("such as " + PiperVoice.DEFAULT);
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
