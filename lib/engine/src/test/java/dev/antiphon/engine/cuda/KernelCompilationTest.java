package dev.antiphon.engine.cuda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.DeviceException;
import dev.antiphon.testing.Fixtures;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Needs NVRTC, but no GPU and no driver. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "NVRTC is looked for on Linux only")
class KernelCompilationTest {
    private Nvrtc nvrtc;

    @BeforeEach
    void findNvrtc() {
        Optional<Nvrtc> found = Nvrtc.find(LibraryPath.of(System.getenv()), LibraryPath.NEWEST_CUDA);
        Fixtures.require(found.isPresent(), "no NVRTC in " + LibraryPath.SETTING + "; ./antiphon test installs it");
        nvrtc = found.orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(ints = {Installation.OLDEST_ARCHITECTURE, 90})
    void theSourcesCompileToExactlyTheKernelsThatJavaLaunches(int architecture) {
        assertThat(nvrtc.supports(architecture)).isTrue();
        String code = new String(nvrtc.compile(Kernel.sources(), architecture), ISO_8859_1);
        // Each kernel's code is in an ELF section of its own.
        assertThat(Pattern.compile("\0\\.text\\.(\\w+)").matcher(code).results().map(name -> name.group(1)))
                .hasSameElementsAs(
                        Arrays.stream(Kernel.values()).map(Kernel::symbol).toList());
    }

    @Test
    void anArchitectureThatNvrtcDoesNotKnowIsNotSupported() {
        assertThat(nvrtc.supports(999)).isFalse();
    }

    @Test
    void aMistakeIsReportedInOneLineWithItsPlace() {
        assertThatThrownBy(() -> nvrtc.compile(Map.of("broken.cu", "\n__global__ void k() { absent(); }"), 80))
                .isInstanceOf(DeviceException.class)
                .message()
                .contains("broken.cu(2)", "absent")
                .hasLineCount(1);
    }
}
