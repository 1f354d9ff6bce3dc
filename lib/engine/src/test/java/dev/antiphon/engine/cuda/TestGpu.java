package dev.antiphon.engine.cuda;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import java.util.Optional;

/** The one device of all GPU tests. */
final class TestGpu {
    private static final Optional<String> MISSING = Devices.whyNoCuda();
    private static final Device DEVICE = MISSING.isEmpty() ? Devices.open("cuda") : null;

    private TestGpu() {}

    /** Skips the test, with the reason, on a machine that cannot run it. */
    static void require() {
        assumeTrue(MISSING.isEmpty(), MISSING::get);
    }

    static Backend open() {
        return DEVICE.open();
    }
}
