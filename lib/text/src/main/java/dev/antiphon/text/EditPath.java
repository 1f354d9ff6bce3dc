package dev.antiphon.text;

import dev.antiphon.text.EditRows.Move;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Of the shortest ways to edit a reference into what was heard, the one that jiwer reports. Equally short ways differ
 * in their counts of each kind, so every choice here is RapidFuzz's, which jiwer calls: a common beginning and then a
 * common end are matched first, a large table is halved, and a small one is traced back from its end.
 */
final class EditPath {
    /** RapidFuzz halves a problem from this many cells in its band, unless one side is short. */
    private static final long HALVED_CELLS = 1 << 22;

    private static final int HALVED_REFERENCE = 65;
    private static final int HALVED_HEARD = 10;
    private static final int FIRST_BAND = 64;
    private static final Move[] MOVES = Move.values();

    private final List<Move> moves = new ArrayList<>();

    private EditPath() {}

    /** Equal words have equal numbers. Takes about 4 MB, and the rest is linear in the lengths. */
    static List<Move> between(int[] reference, int[] heard) {
        EditPath path = new EditPath();
        path.add(reference, heard, Math.max(reference.length, heard.length));
        return path.moves;
    }

    private void add(int[] reference, int[] heard, int mostEdits) {
        int shorter = Math.min(reference.length, heard.length);
        int head = 0;
        while (head < shorter && reference[head] == heard[head]) {
            head++;
        }
        int tail = 0;
        while (head + tail < shorter && reference[reference.length - 1 - tail] == heard[heard.length - 1 - tail]) {
            tail++;
        }
        moves.addAll(Collections.nCopies(head, Move.MATCH));
        addMiddle(
                Arrays.copyOfRange(reference, head, reference.length - tail),
                Arrays.copyOfRange(heard, head, heard.length - tail),
                mostEdits);
        moves.addAll(Collections.nCopies(tail, Move.MATCH));
    }

    private void addMiddle(int[] reference, int[] heard, int mostEdits) {
        long cells = Math.min(reference.length, 2L * mostEdits + 1) * heard.length;
        if (cells < HALVED_CELLS || reference.length < HALVED_REFERENCE || heard.length < HALVED_HEARD) {
            trace(reference, heard, mostEdits);
            return;
        }
        int band = Math.abs(reference.length - heard.length) + FIRST_BAND;
        while (!halve(reference, heard, band)) {
            band *= 2;
        }
    }

    /** Cuts what was heard in the middle, and the reference at the first best place. False if the band is too narrow. */
    private boolean halve(int[] reference, int[] heard, int band) {
        int middle = heard.length / 2;
        int words = reference.length;
        EditRows left = new EditRows(reference, heard, band).advanceTo(middle);
        EditRows right = new EditRows(reversed(reference), reversed(heard), band).advanceTo(heard.length - middle);
        int cut = 0;
        int fewest = Integer.MAX_VALUE;
        for (int i = 0; i <= words; i++) {
            int edits = left.distance(i) + right.distance(words - i);
            if (edits < fewest) {
                fewest = edits;
                cut = i;
            }
        }
        if (fewest > band) {
            return false;
        }
        add(Arrays.copyOf(reference, cut), Arrays.copyOf(heard, middle), left.distance(cut));
        add(
                Arrays.copyOfRange(reference, cut, words),
                Arrays.copyOfRange(heard, middle, heard.length),
                right.distance(words - cut));
        return true;
    }

    private void trace(int[] reference, int[] heard, int band) {
        // ways[j][i - firsts[j]] is the ordinal of the move into cell i of row j.
        byte[][] ways = new byte[heard.length + 1][];
        int[] firsts = new int[heard.length + 1];
        EditRows rows = new EditRows(reference, heard, band);
        while (rows.next()) {
            int first = rows.first();
            byte[] row = new byte[rows.last() - first + 1];
            for (int i = 0; i < row.length; i++) {
                row[i] = code(rows.move(first + i, true));
            }
            ways[rows.row()] = row;
            firsts[rows.row()] = first;
        }
        List<Move> backwards = new ArrayList<>();
        int i = reference.length;
        int j = heard.length;
        while (i > 0 || j > 0) {
            Move move = j == 0 ? Move.DELETION : i == 0 ? Move.INSERTION : MOVES[ways[j][i - firsts[j]]];
            backwards.add(move);
            i -= move == Move.INSERTION ? 0 : 1;
            j -= move == Move.DELETION ? 0 : 1;
        }
        moves.addAll(backwards.reversed());
    }

    @SuppressWarnings("EnumOrdinal") // Never leaves this class.
    private static byte code(Move move) {
        return (byte) move.ordinal();
    }

    private static int[] reversed(int[] words) {
        return IntStream.range(0, words.length)
                .map(i -> words[words.length - 1 - i])
                .toArray();
    }
}
