package dev.antiphon.asr.whisper;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.Tensor;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** KV caches that hold one sequence of up to {@code length} positions, whose pages lie in order. */
record SingleSequence(Backend backend, int length) {
    List<KvCache> caches(int count, int heads, int width) {
        return Stream.generate(() -> backend.kvCache(KvCache.pagesFor(length), heads, width / heads))
                .limit(count)
                .toList();
    }

    KvRows rows(Tensor positions, Tensor visible) {
        int pages = KvCache.pagesFor(length);
        return new KvRows(
                backend.ints(positions.rows(), 1),
                positions,
                visible,
                column(pages, page -> page).reshape(1, pages));
    }

    /** Rows that each see the whole sequence. */
    KvRows unmaskedRows(int count) {
        return rows(column(count, row -> row), column(count, row -> length));
    }

    private Tensor column(int rows, IntUnaryOperator value) {
        Tensor column = backend.ints(rows, 1);
        backend.write(IntStream.range(0, rows).map(value).toArray(), column);
        return column;
    }
}
