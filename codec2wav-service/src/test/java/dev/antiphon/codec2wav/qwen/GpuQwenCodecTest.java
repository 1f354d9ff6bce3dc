package dev.antiphon.codec2wav.qwen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class GpuQwenCodecTest extends QwenCodecContract {
    @Override
    Device openDevice() {
        Optional<String> missing = Devices.whyNoCuda();
        assumeTrue(missing.isEmpty(), missing::get);
        return Devices.open("cuda");
    }

    /** The package itself moves by 0.044 once its matrices are rounded to bfloat16. */
    @Override
    double referenceTolerance() {
        return 0.08;
    }

    /** Products of a few rows keep all of a float, and larger ones 16 bits of it. */
    @Override
    double ownTolerance() {
        return 1e-3;
    }

    @Test
    void aPassIsTwoGraphs() {
        long before = codec.graphReplays();
        codec.decode(List.of(new QwenCodec.Chunk(0, 0, TinyCodec.TINY.ids(0, 5))));
        assertThat(codec.graphReplays() - before).isEqualTo(2);
    }
}
