package dev.antiphon.codec2wav.qwen;

import dev.antiphon.engine.Past;
import dev.antiphon.engine.Tensor;

/** The last {@code reach} rows that one layer saw of each stream. */
record Memory(Tensor kept, int reach) {
    Past of(Tensor frames) {
        return new Past(frames, kept, reach);
    }
}
