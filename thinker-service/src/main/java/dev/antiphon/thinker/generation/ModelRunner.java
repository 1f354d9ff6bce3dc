package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.thinker.generation.Forward.Span;
import dev.antiphon.thinker.generation.Sequence.Odds;
import dev.antiphon.thinker.generation.Sequence.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Runs one step, and reads back the tokens drawn after each piece and each of its drafts. Penalties and logprobs are extra
 * work after the {@link Forward} pass, in a step that has any.
 */
final class ModelRunner {
    private final Llama model;
    private final Forward forward;
    private final PenaltyPass penalties;
    private final LogprobPass logprobs;

    /** @param padded as for {@link Forward} */
    ModelRunner(Backend backend, Llama model, Capacity capacity, boolean padded) {
        this.model = model;
        forward = new Forward(backend, model, capacity, padded);
        penalties = new PenaltyPass(backend, model.logits());
        logprobs = new LogprobPass(backend, model.logits(), forward.drawn());
    }

    List<Drawn> run(List<Piece<Sequence>> step) {
        return run(step, Collections.nCopies(step.size(), Drafter.NO_GUESS));
    }

    /** {@code drafts} holds guesses at the tokens that follow each piece. */
    List<Drawn> run(List<Piece<Sequence>> step, List<int[]> drafts) {
        List<Span> spans = new ArrayList<>();
        List<Draw> draws = new ArrayList<>();
        int[] firstRows = new int[step.size() + 1];
        for (int i = 0; i < step.size(); i++) {
            Piece<Sequence> piece = step.get(i);
            Sequence sequence = piece.sequence();
            sequence.progress.started();
            if (piece.copied().tokens() > 0) {
                model.copyPage(piece.copied().page(), piece.firstPage());
            }
            int[] draft = drafts.get(i);
            int[] tokens = IntStream.concat(
                            IntStream.of(sequence.tokens(piece.first(), piece.end())), IntStream.of(draft))
                    .toArray();
            spans.add(new Span(sequence, piece.first(), tokens, 1 + draft.length));
            firstRows[i + 1] = firstRows[i] + 1 + draft.length;
            for (int k = 0; k <= draft.length && piece.isLast() && !sequence.isFull(); k++) {
                draws.add(new Draw(firstRows[i] + k, sequence, Arrays.copyOf(draft, k)));
            }
        }
        forward.run(spans);
        Map<Integer, List<Odds>> odds = penaliseAndScore(draws);
        int[] next = forward.read(firstRows[step.size()]);
        List<Drawn> drawn = new ArrayList<>();
        for (int i = 0; i < step.size(); i++) {
            Sequence sequence = step.get(i).sequence();
            if (sequence.asked.length > 0 && step.get(i).isLast()) {
                sequence.askedLogprobs = logprobs.of(firstRows[i], sequence.asked);
            }
            drawn.add(check(drafts.get(i), firstRows[i], next, odds));
        }
        return drawn;
    }

    /** The odds of the draws that want any, by row. */
    private Map<Integer, List<Odds>> penaliseAndScore(List<Draw> draws) {
        List<Draw> penalised = draws.stream().filter(Draw::changesLogits).toList();
        if (!penalised.isEmpty()) {
            penalties.apply(penalised);
            int first = penalised.getFirst().row();
            forward.draw(first, penalised.getLast().row() - first + 1);
        }
        List<Draw> scored = draws.stream()
                .filter(draw -> draw.sequence().settings.logprobs() > 0)
                .toList();
        if (scored.isEmpty()) {
            return Map.of();
        }
        penalties.undo(scored);
        return logprobs.report(scored);
    }

    /** A draw is the model's own only if every draft before it was. */
    private static Drawn check(int[] draft, int firstRow, int[] next, Map<Integer, List<Odds>> odds) {
        int agreed = 0;
        while (agreed < draft.length && next[firstRow + agreed] == draft[agreed]) {
            agreed++;
        }
        return new Drawn(
                IntStream.rangeClosed(firstRow, firstRow + agreed)
                        .mapToObj(row -> new Token(next[row], odds.getOrDefault(row, List.of())))
                        .toList(),
                draft.length);
    }
}
