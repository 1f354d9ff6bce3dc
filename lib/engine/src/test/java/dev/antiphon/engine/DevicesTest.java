package dev.antiphon.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class DevicesTest {
    @Test
    void autoTakesTheGpuExactlyWhenNothingIsMissing() {
        boolean usable = Devices.whyNoCuda().isEmpty();
        try (Device device = Devices.open("auto")) {
            assertThat(device.description()).startsWith(usable ? "cuda" : "cpu");
            assertThat(device.isAccelerator()).isEqualTo(usable);
        }
    }

    @Test
    void cudaNeverFallsBackAndSaysInOneLineWhatIsMissing() {
        Optional<String> missing = Devices.whyNoCuda();
        assumeTrue(missing.isPresent(), "this machine has CUDA");
        assertThatThrownBy(() -> Devices.open("cuda"))
                .isInstanceOf(DeviceException.class)
                .hasMessage("cannot use CUDA: " + missing.get())
                .message()
                .hasLineCount(1);
    }

    @Test
    void anUnknownNameIsRefusedWithTheChoices() {
        assertThatThrownBy(() -> Devices.open("gpu")).hasMessage("unknown device 'gpu'; choose auto, cpu or cuda");
    }
}
