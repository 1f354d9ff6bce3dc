package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Tensor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Tells some of a step's sequences how likely tokens were. */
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

    /** Of any tokens. The whole row is read back, so this is for the end of a prompt, and not for every step. */
    double[] of(int row, int[] asked) {
        float[] all = new float[logits.cols()];
        backend.read(logits.rowRange(row, 1), all);
        double largest = Double.NEGATIVE_INFINITY;
        for (float logit : all) {
            largest = Math.max(largest, logit);
        }
        double total = 0;
        for (float logit : all) {
            total += Math.exp(logit - largest);
        }
        double logTotal = largest + Math.log(total);
        return Arrays.stream(asked).mapToDouble(token -> all[token] - logTotal).toArray();
    }

    /** Of each draw's token and its likeliest ones, by row. Only those few numbers leave the device. */
    Map<Integer, List<Sequence.Odds>> report(List<Draw> draws) {
        int[] rows = draws.stream().mapToInt(Draw::row).toArray();
        int width = draws.stream()
                .mapToInt(draw -> draw.sequence().settings.logprobs())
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
        Map<Integer, List<Sequence.Odds>> odds = new HashMap<>();
        for (int i = 0; i < rows.length; i++) {
            int count = draws.get(i).sequence().settings.logprobs();
            odds.put(
                    rows[i],
                    IntStream.range(i * width, i * width + count)
                            .mapToObj(at -> new Sequence.Odds(ids[at], values[at]))
                            .toList());
        }
        return odds;
    }
}
