package dev.antiphon.text;

/** How many words of each side follow the last that matches. */
record Tail(int reference, int heard) {
    /**
     * Takes, of the alignments with {@code edits} edits, the one whose gaps come last: "no no" is "no no no" cut short.
     * {@link EditPath} will not do, since it pairs the two last words whenever they are equal.
     */
    static Tail of(int[] reference, int[] heard, int edits) {
        // Each cell holds the words of each side up to the last match on the way to it, the reference's in the high
        // half.
        long[] previous = new long[reference.length + 1];
        long[] current = new long[reference.length + 1];
        EditRows rows = new EditRows(reference, heard, edits);
        while (rows.next()) {
            long[] above = current;
            current = previous;
            previous = above;
            for (int i = rows.first(); i <= rows.last(); i++) {
                current[i] = switch (rows.move(i, false)) {
                    case DELETION -> current[i - 1];
                    case INSERTION -> above[i];
                    case SUBSTITUTION -> above[i - 1];
                    case MATCH -> ((long) i << Integer.SIZE) | rows.row();
                };
            }
        }
        long matched = current[reference.length];
        return new Tail(reference.length - (int) (matched >> Integer.SIZE), heard.length - (int) matched);
    }
}
