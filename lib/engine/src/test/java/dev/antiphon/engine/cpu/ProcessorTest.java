package dev.antiphon.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ProcessorTest {
    @Test
    void itIsNamedByWhatNeverChanges() {
        String x86 = "model\t\t: 85\nmodel name\t: Intel(R) Xeon(R)  Gold 6148 \ncpu MHz\t\t: 2399.9\n";
        String arm = "BogoMIPS\t: 50.00\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c\n";

        assertThat(Processor.describe(x86, "amd64", 8)).isEqualTo("Intel(R) Xeon(R) Gold 6148, 8 cores");
        assertThat(Processor.describe(arm, "aarch64", 1)).isEqualTo("aarch64 0x41 0xd0c, 1 core");
        assertThat(Processor.describe("", "riscv64", 2)).isEqualTo("riscv64, 2 cores");
    }
}
