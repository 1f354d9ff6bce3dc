package dev.antiphon.thinker.generation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.thinker.vision.Drawings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** However steps divide a picture's rows, a reply is the same. */
class PictureStepsTest {
    private static final ModelFiles FILES = References.tiny("idefics3");
    private static final int REPLY_TOKENS = 70;

    @Test
    void aReplyIsTheSameInOneStepARowAtATimeAndAfterPreemption() {
        try (var pool = new ComputePool(1);
                var model = new Sighted(FILES, new CpuDevice(), pool)) {
            List<Sequence> whole = sequences(model);
            assertThat(recomputedPictureRows(whole, new Capacity(1, 128, 16, 128)))
                    .isZero();
            List<Sequence> rowByRow = sequences(model);
            assertThat(recomputedPictureRows(rowByRow, new Capacity(1, 1, 16, 128)))
                    .isZero();
            List<Sequence> crowded = sequences(model);
            assertThat(recomputedPictureRows(crowded, new Capacity(4, 20, 6, 128)))
                    .isPositive();

            for (List<Sequence> others : List.of(rowByRow, crowded)) {
                assertThat(replies(others))
                        .allMatch(reply -> reply.size() == REPLY_TOKENS + 1)
                        .usingRecursiveComparison()
                        .withEqualsForType((a, b) -> Math.abs(a - b) < 1e-4, Float.class)
                        .isEqualTo(replies(whole));
            }
        }
    }

    private static List<Sequence> sequences(Sighted model) {
        return IntStream.range(0, 4)
                .mapToObj(i -> {
                    Message message = Sighted.showing("?", true, Drawings.pattern(20 + 30 * i, 30));
                    int[] prompt = model.prompt(List.of(message), Tools.NONE);
                    var settings = new Sequence.Settings(0.9f, 0.9f, i, REPLY_TOKENS, false, Penalties.NONE, 1);
                    var sequence = new Sequence(prompt, settings);
                    sequence.pictures = model.see(prompt);
                    return sequence;
                })
                .toList();
    }

    /** Runs them all to their ends. */
    private static long recomputedPictureRows(List<Sequence> sequences, Capacity capacity) {
        LlamaConfig config = LlamaConfig.read(FILES);
        try (Backend backend = new CpuDevice().open();
                Checkpoint checkpoint = Checkpoint.open(FILES)) {
            LlamaWeights weights = LlamaWeights.load(checkpoint, config, backend, Precision.FLOAT);
            var runner = new ModelRunner(backend, new Llama(backend, config, weights, capacity), capacity, false);
            var scheduler = new TokenScheduler(capacity, Set.of());
            sequences.forEach(scheduler::add);
            Map<Sequence, Integer> reached = new HashMap<>();
            long recomputed = 0;
            for (List<Piece<Sequence>> step = scheduler.schedule(); !step.isEmpty(); step = scheduler.schedule()) {
                for (Piece<Sequence> piece : step) {
                    int before = reached.getOrDefault(piece.sequence(), 0);
                    recomputed += IntStream.range(piece.first(), Math.min(before, piece.end()))
                            .filter(position -> piece.sequence().token(position) < 0)
                            .count();
                    reached.merge(piece.sequence(), piece.end(), Math::max);
                }
                scheduler.complete(step, runner.run(step));
            }
            return recomputed;
        }
    }

    private static List<List<Sequence.Event>> replies(List<Sequence> sequences) {
        return sequences.stream().map(sequence -> List.copyOf(sequence.events)).toList();
    }
}
