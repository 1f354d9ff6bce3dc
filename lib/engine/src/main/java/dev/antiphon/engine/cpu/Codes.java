package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.get;
import static dev.antiphon.engine.cpu.Memory.getInt;
import static dev.antiphon.engine.cpu.Memory.setInt;

import dev.antiphon.engine.Sampling;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.TopK;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row's share of the operations on a codec's ids. */
final class Codes {
    private Codes() {}

    /** Draws from all ids, and again from the likelier ones for as long as the winner is not among the top k. */
    static int draw(Tensor logits, int row, TopK rule, int key, @Nullable Tensor seen) {
        int count = logits.cols();
        long scores = Scratch.of(count * FLOAT_BYTES);
        for (int id = 0; id < count; id++) {
            float logit = get(logits.rowAddress(row) + id * FLOAT_BYTES);
            boolean repeats = seen != null && (getInt(word(seen, row, id)) & bit(id)) != 0;
            Memory.set(scores + id * FLOAT_BYTES, repeats ? rule.penalised(logit) : logit);
        }
        int winner = bestAbove(Float.NEGATIVE_INFINITY, scores, count, rule.temperature(), key);
        while (countAbove(get(scores + winner * FLOAT_BYTES), scores, count) >= rule.k()) {
            winner = bestAbove(get(scores + winner * FLOAT_BYTES), scores, count, rule.temperature(), key);
        }
        if (seen != null) {
            setInt(word(seen, row, winner), getInt(word(seen, row, winner)) | bit(winner));
        }
        return winner;
    }

    static void addEmbeddings(Panels table, Tensor ids, int row, Tensor x) {
        long embedding = Scratch.of(x.cols() * FLOAT_BYTES);
        for (int i = 0; i < ids.cols(); i++) {
            int id = getInt(ids.rowAddress(row) + i * FLOAT_BYTES);
            if (id >= 0) {
                table.copyRow(Objects.checkIndex(id, table.outputs()), embedding);
                Rows.add(x.rowAddress(row), embedding, x.rowAddress(row), x.cols());
            }
        }
    }

    static void roll(long row, int cols, int by) {
        long head = Scratch.of(cols * FLOAT_BYTES);
        Memory.copy(row, head, by);
        Memory.copy(row + by * FLOAT_BYTES, row, cols - by);
        Memory.copy(head, row + (cols - by) * FLOAT_BYTES, by);
    }

    private static int bestAbove(float floor, long scores, int count, float temperature, int key) {
        int winner = 0;
        float best = Float.NEGATIVE_INFINITY;
        for (int id = 0; id < count; id++) {
            float score = get(scores + id * FLOAT_BYTES);
            if (score > floor) {
                float noisy = temperature == 0 ? score : score / temperature + Sampling.noise(key, id);
                if (noisy > best) {
                    best = noisy;
                    winner = id;
                }
            }
        }
        return winner;
    }

    private static int countAbove(float floor, long scores, int count) {
        int above = 0;
        for (int id = 0; id < count; id++) {
            above += get(scores + id * FLOAT_BYTES) > floor ? 1 : 0;
        }
        return above;
    }

    private static long word(Tensor seen, int row, int id) {
        return seen.rowAddress(row) + id / Integer.SIZE * FLOAT_BYTES;
    }

    private static int bit(int id) {
        return 1 << (id % Integer.SIZE);
    }
}
