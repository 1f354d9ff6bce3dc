package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Tells some of a step's sequences how likely their drawn tokens were. Only those few numbers leave the device. */
final class LogprobPass {
    static final int MOST_ALTERNATIVES = 20;

    private final Backend backend;
    private final Tensor logits;
    private final Tensor drawn;
    private final Tensor wanted;
    private final Tensor tokens;
    private final Tensor logprobs;

    LogprobPass(Backend backend, Tensor logits, Tensor drawn) {
        this.backend = backend;
        this.logits = logits;
        this.drawn = drawn;
        wanted = backend.ints(logits.rows(), 1);
        tokens = backend.ints(logits.rows(), 1 + MOST_ALTERNATIVES);
        logprobs = backend.floats(logits.rows(), 1 + MOST_ALTERNATIVES);
    }

    void report(List<Piece> step, int[] rows) {
        int width = Arrays.stream(rows)
                .map(row -> step.get(row).sequence().settings.logprobs())
                .max()
                .orElseThrow();
        Tensor tokensOut = tokens.reshape(rows.length, width);
        Tensor logprobsOut = logprobs.reshape(rows.length, width);
        backend.write(rows, wanted.firstRows(rows.length));
        backend.logprobs(logits, drawn, wanted.firstRows(rows.length), tokensOut, logprobsOut);
        int[] ids = new int[rows.length * width];
        float[] values = new float[ids.length];
        backend.read(tokensOut, ids);
        backend.read(logprobsOut, values);
        for (int i = 0; i < rows.length; i++) {
            Sequence sequence = step.get(rows[i]).sequence();
            sequence.drawnOdds = IntStream.range(i * width, i * width + sequence.settings.logprobs())
                    .mapToObj(at -> new Sequence.Odds(ids[at], values[at]))
                    .toList();
        }
    }
}
