package dev.antiphon.thinker.generation;

/** A sequence's share of a step: {@code count} tokens from position {@code first}. */
record Piece(Sequence sequence, int first, int count) {
    int end() {
        return first + count;
    }
}
