package dev.antiphon.engine.serving;

import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.serving.Pages.PartPage;

/**
 * A sequence's share of a step: {@code count} positions from {@code first}.
 *
 * @param ahead how many positions after those the step may also write
 * @param copied fills the start of the page that {@code first} is in. Copies are made in the order of their pieces.
 */
public record Piece<S extends Scheduled>(S sequence, int first, int count, int ahead, PartPage copied) {
    public int end() {
        return first + count;
    }

    /** Whether it reaches the end of its sequence, so that the model's output after it is new. */
    public boolean isLast() {
        return end() == sequence.length();
    }

    public int firstPage() {
        return sequence.pages.get(first / KvCache.PAGE_TOKENS);
    }
}
