package dev.antiphon.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryPathTest {
    @Test
    void namedFoldersComeBeforeTheToolkits() {
        LibraryPath path = LibraryPath.of(Map.of(LibraryPath.SETTING, "/a::/b", "CUDA_HOME", "/cuda"));
        assertThat(path.folders())
                .map(Path::toString)
                .containsExactly(
                        "/a", "/b", "/cuda/lib64", "/cuda/lib", "/usr/local/cuda/lib64", "/usr/local/cuda/lib");
    }

    @Test
    void theNewestVersionThatTheDriverRunsIsChosen(@TempDir Path folder) throws IOException {
        Path anyLibrary = Path.of(System.getProperty("java.home"), "lib", System.mapLibraryName("syslookup"));
        Files.copy(anyLibrary, folder.resolve("libsample.so.12"));
        Files.copy(anyLibrary, folder.resolve("libsample.so.13"));
        LibraryPath path = new LibraryPath(List.of(folder));

        assertThat(path.loadToolkit("sample", 12).orElseThrow().file()).endsWith(".so.12");
        assertThat(path.loadToolkit("sample", 14).orElseThrow().file()).endsWith(".so.13");
        assertThat(path.loadToolkit("absent", 13)).isEmpty();
    }
}
