package dev.antiphon.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.cuda.CudaStream.Grid;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatchesTest {
    /** On a GPU of 132 multiprocessors. */
    @ParameterizedTest
    @CsvSource({
        // rows, outputs, the kernel, its splits, its blocks across and down
        "16, 1024, PATCH_8_BY_16, 8, 64, 2",
        "16, 6144, PATCH_16_BY_32, 8, 192, 1",
        "33, 4097, PATCH_16_BY_64, 8, 65, 3",
        "64, 6144, PATCH_16_BY_64, 4, 96, 2",
        "16, 151936, PATCH_16_BY_64, 8, 2374, 1",
        "8300, 32, PATCH_16_BY_32, 4, 1, 260",
        "60000, 96, PATCH_16_BY_32, 1, 3, 469"
    })
    void aProductIsCutAsFinelyAsRunsAtOnce(int rows, int outputs, Kernel kernel, int splits, int across, int down) {
        assertThat(Patches.of(rows, outputs, 264)).isEqualTo(new Patches(kernel, splits, new Grid(across, down, 1)));
    }
}
