package dev.antiphon.thinker.generation;

import dev.antiphon.engine.KvCache;
import dev.antiphon.thinker.generation.PrefixCache.PartPage;

/**
 * A sequence's share of a step: {@code count} tokens from position {@code first}.
 *
 * @param copied fills the start of the page that {@code first} is in. Copies are made in the order of their pieces.
 */
record Piece(Sequence sequence, int first, int count, PartPage copied) {
    int end() {
        return first + count;
    }

    /** Whether the token drawn after it is the next of the reply. */
    boolean draws() {
        return end() == sequence.length() && !sequence.isFull();
    }

    int firstPage() {
        return sequence.pages.get(first / KvCache.PAGE_TOKENS);
    }
}
