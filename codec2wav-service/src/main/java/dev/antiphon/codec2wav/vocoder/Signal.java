package dev.antiphon.codec2wav.vocoder;

import dev.antiphon.engine.Tensor;

/** Part of a phrase at some layer: one row for each time step, from step {@code start}. */
record Signal(Tensor rows, int start) {
    /** Uses the beginning of a work buffer. */
    static Signal in(Tensor buffer, Range range, int channels) {
        return new Signal(buffer.reshape(range.length(), channels), range.start());
    }

    Range range() {
        return new Range(start, start + rows.rows());
    }

    Signal part(Range range) {
        return new Signal(rows.rowRange(range.start() - start, range.length()), range.start());
    }
}
