package dev.antiphon.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelCacheTest {
    private static final byte[] FIRST = {1, 2, 3, 4};
    private static final byte[] SECOND = {5, 6};

    @TempDir
    Path folder;

    @Test
    void codeIsCompiledOnceForEachRecipe() {
        Path unmade = folder.resolve("kernels");
        assertThat(new KernelCache(unmade).get("sm_80", () -> FIRST)).isEqualTo(FIRST);
        assertThat(new KernelCache(unmade).get("sm_80", () -> SECOND)).isEqualTo(FIRST);
        assertThat(new KernelCache(unmade).get("sm_90", () -> SECOND)).isEqualTo(SECOND);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 11})
    void aFileCutShortIsCompiledAgainAndReplaced(int bytesLeft) throws IOException {
        KernelCache cache = new KernelCache(folder);
        cache.get("sm_80", () -> FIRST);
        try (Stream<Path> files = Files.list(folder)) {
            Path file = files.findFirst().orElseThrow();
            Files.write(file, Arrays.copyOf(Files.readAllBytes(file), bytesLeft));
        }
        assertThat(cache.get("sm_80", () -> SECOND)).isEqualTo(SECOND);
        assertThat(cache.get("sm_80", () -> FIRST)).isEqualTo(SECOND);
    }

    @Test
    void aCacheThatCannotBeWrittenIsNoError() throws IOException {
        Path notAFolder = Files.createFile(folder.resolve("file"));
        assertThat(new KernelCache(notAFolder).get("sm_80", () -> FIRST)).isEqualTo(FIRST);
    }
}
