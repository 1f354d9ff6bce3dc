package dev.antiphon.gateway.listening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class VoiceDetectorsTest {
    private static final ModelStore STORE = ModelStore.fromEnvironment().offline();

    @Test
    void theBuiltInDetectorServesUntilASlowHubHasAnswered() throws InterruptedException {
        CompletableFuture<Path> download = new CompletableFuture<>();
        try (VoiceDetectors detectors = VoiceDetectors.auto(this::unavailable, download::join)) {
            assertThat(detectors.create()).isInstanceOf(AdaptiveDetector.class);
            download.complete(SileroFile.path());
            awaitFetch(detectors);
            assertThat(detectors.create()).isInstanceOf(SileroDetector.class);
        }
    }

    @Test
    void withoutTheHubTheBuiltInDetectorStaysAndTheReasonIsKept() throws InterruptedException {
        try (VoiceDetectors detectors = VoiceDetectors.auto(this::unavailable, this::unavailable)) {
            awaitFetch(detectors);
            assertThat(detectors.choice()).isEqualTo(new VoiceDetectors.Choice("adaptive", "cannot reach the hub"));
        }
    }

    @Test
    void aFileOnDiskIsUsedFromTheStart() {
        try (VoiceDetectors detectors = VoiceDetectors.auto(SileroFile::path, this::unavailable)) {
            assertThat(detectors.choice().detector()).isEqualTo("silero");
        }
    }

    @Test
    void aFolderMayBeLaidOutAsOnTheHub(@TempDir Path folder) throws IOException {
        Files.copy(
                SileroFile.path(), Files.createDirectory(folder.resolve("onnx")).resolve("model.onnx"));
        try (VoiceDetectors detectors = VoiceDetectors.open(STORE, folder.toString())) {
            assertThat(detectors.choice()).isEqualTo(new VoiceDetectors.Choice("silero", folder.toString()));
        }
    }

    @Test
    void aNamedModelThatCannotBeLoadedIsAnError(@TempDir Path folder) throws IOException {
        assertRefused(folder, "has no onnx/model.onnx");
        assertRefused(folder.resolve("absent.onnx"), "there is no voice detector file");
        assertRefused(Files.writeString(folder.resolve("text.onnx"), "not a graph"), "as an ONNX model");
        assertRefused(SileroFile.path().resolveSibling("silero_vad_16k_sequence.onnx"), "is not Silero VAD 5");
    }

    private Path unavailable() {
        throw new ModelException("cannot reach the hub");
    }

    private static void assertRefused(Path model, String reason) {
        assertThatThrownBy(() -> VoiceDetectors.open(STORE, model.toString()))
                .isInstanceOf(ModelException.class)
                .hasMessageContainingAll(model.toString(), reason);
    }

    private static void awaitFetch(VoiceDetectors detectors) throws InterruptedException {
        while (detectors.choice().detail().endsWith("is being fetched")) {
            Thread.sleep(5);
        }
    }
}
