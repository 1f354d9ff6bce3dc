package dev.antiphon.thinker.generation;

import dev.antiphon.engine.serving.Piece;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntFunction;

/** Guesses what {@code next} says follows some tokens, but for a share of mistakes. */
final class ScriptedDrafter implements Drafter {
    private final ToIntFunction<int[]> next;
    private final double mistakes;
    private final Random random = new Random(0);

    ScriptedDrafter(ToIntFunction<int[]> next, double mistakes) {
        this.next = next;
        this.mistakes = mistakes;
    }

    @Override
    public String name() {
        return "scripted";
    }

    @Override
    public double cost() {
        return 0;
    }

    @Override
    public List<int[]> guess(List<Piece<Sequence>> step) {
        return step.stream().map(this::guess).toList();
    }

    private int[] guess(Piece<Sequence> piece) {
        int[] tokens = Arrays.copyOf(piece.sequence().tokens(0, piece.end()), piece.end() + piece.ahead());
        for (int position = piece.end(); position < tokens.length; position++) {
            int right = next.applyAsInt(Arrays.copyOf(tokens, position));
            tokens[position] = random.nextDouble() < mistakes ? right ^ 1 : right;
        }
        return Arrays.copyOfRange(tokens, piece.end(), tokens.length);
    }
}
