package dev.antiphon.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    static final class Start {
        public static void main(String[] args) {
            System.exit(WarmUp.once() ? 0 : 1);
        }
    }

    /** When C2 is busy, such a kernel gets C1's plain code first, and keeps it: only a profile leads on to C2. */
    @Test
    void noKernelIsTooLargeForC1ToProfile() throws Exception {
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "@" + Path.of(System.getProperty("antiphon.root"), "cli", "jvm.options"),
                        "-XX:+PrintCompilation",
                        "-Xbatch",
                        "-XX:+IgnoreUnrecognizedVMOptions",
                        "-XX:UseAVX=" + (Memory.LANES >= 16 ? 3 : 2),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Start.class.getName())
                .redirectErrorStream(true)
                .start();
        List<String> compilations = jvm.inputReader()
                .lines()
                .filter(line -> line.contains(WarmUp.class.getPackageName()))
                .toList();

        assertThat(jvm.waitFor()).isZero();
        assertThat(compilations).anyMatch(line -> line.contains("Int8Tile4::multiply"));
        if (Tiles.EIGHT_ROWS_FIT) {
            assertThat(compilations).anyMatch(line -> line.contains("Int8Tile8::multiply"));
        }
        assertThat(compilations).noneMatch(line -> line.contains("COMPILE SKIPPED"));
    }
}
