package dev.antiphon.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Trial;
import org.junit.jupiter.api.Test;

class HalfCacheTest {
    @Test
    void everyNormalHalfComesBackAsItWas() {
        float[] halves = new float[2 * 30 * 1024];
        for (int i = 0; i < halves.length; i++) {
            halves[i] = Float.float16ToFloat((short) (i % 2 << 15 | 1024 + i / 2));
        }
        assertThat(storedAndRead(halves)).isEqualTo(halves);
    }

    @Test
    void otherNumbersBecomeTheNearestOfThoseOrZero() {
        float[] given = {1.0007f, -3.14159f, 70_000, Float.NEGATIVE_INFINITY, 5e-5f, -4e-5f, 2e-5f, 1e-40f};
        assertThat(storedAndRead(given))
                .containsExactly(1 + 0x1p-10f, -3.140625f, 65504, -65504, 0x1p-14f, -0x1p-14f, 0, 0);
    }

    /** Attention to one token is its value. */
    private static float[] storedAndRead(float[] values) {
        try (Backend backend = new CpuDevice().open()) {
            Trial trial = new Trial(backend);
            Tensor given = backend.floats(1, values.length);
            backend.write(values, given);
            int headSize = Math.min(40, values.length);
            KvCache cache = backend.kvCache(1, values.length / headSize, headSize, KvType.FLOAT16);
            var rows = new KvRows(trial.column(0), trial.column(0), trial.column(1), trial.column(0));
            Tensor out = trial.output(1, values.length);
            backend.store(given, given, rows, cache);
            backend.attend(backend.floats(1, values.length), rows, cache, out);
            return trial.read(out);
        }
    }
}
