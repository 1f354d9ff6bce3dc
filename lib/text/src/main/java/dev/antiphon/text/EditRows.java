package dev.antiphon.text;

import java.util.Arrays;

/**
 * The table of edit distances between the beginnings of two sequences, a row at a time. Cell {@code i} of row {@code j}
 * is the distance between the first i words of the reference and the first j heard. Only a band around the diagonal is
 * computed, which is exact along every path of at most {@code band} edits.
 */
final class EditRows {
    /** A way into a cell. */
    enum Move {
        DELETION,
        INSERTION,
        SUBSTITUTION,
        MATCH
    }

    private static final int UNREACHED = Integer.MAX_VALUE / 4;

    private final int[] reference;
    private final int[] heard;
    private final int band;
    private int[] previous;
    private int[] current;
    private int row;

    /** Starts at row 0. The band must be at least the difference in length. */
    EditRows(int[] reference, int[] heard, int band) {
        this.reference = reference;
        this.heard = heard;
        this.band = band;
        previous = new int[reference.length + 1];
        current = new int[reference.length + 1];
        Arrays.fill(previous, UNREACHED);
        Arrays.setAll(current, i -> i <= band ? i : UNREACHED);
    }

    /** Moves to the next row, if there is one. */
    boolean next() {
        if (row == heard.length) {
            return false;
        }
        int[] above = current;
        current = previous;
        previous = above;
        int word = heard[row++];
        int first = first();
        current[first - 1] = row <= band ? row : UNREACHED;
        for (int i = first, last = last(); i <= last; i++) {
            int paired = above[i - 1] + (reference[i - 1] == word ? 0 : 1);
            current[i] = Math.min(paired, Math.min(above[i], current[i - 1]) + 1);
        }
        return true;
    }

    EditRows advanceTo(int target) {
        while (row < target) {
            next();
        }
        return this;
    }

    int row() {
        return row;
    }

    /** The row's first cell in the band, cell 0 aside. */
    int first() {
        return Math.max(1, row - band);
    }

    int last() {
        return Math.min(reference.length, row + band);
    }

    /** Outside the band, more than any real distance. */
    int distance(int cell) {
        return Math.abs(cell - row) <= band ? current[cell] : UNREACHED;
    }

    /** A cheapest way into {@code cell}. A deletion wins every tie, and an insertion wins over a match. */
    Move move(int cell, boolean substitutionOverInsertion) {
        if (current[cell] == current[cell - 1] + 1) {
            return Move.DELETION;
        }
        boolean same = reference[cell - 1] == heard[row - 1];
        boolean substitutes = !same && current[cell] == previous[cell - 1] + 1;
        if (current[cell] == previous[cell] + 1 && !(substitutes && substitutionOverInsertion)) {
            return Move.INSERTION;
        }
        return same ? Move.MATCH : Move.SUBSTITUTION;
    }
}
