package dev.antiphon.text;

import java.util.List;
import java.util.stream.IntStream;

/** Finds how far into its reference a transcript goes. */
final class Beginning {
    private Beginning() {}

    /** The longest beginning with the fewest edits, less its last word if that was heard as another. */
    static int length(List<String> reference, List<String> heard) {
        // edits[h] is the distance between the beginning so far and the first h words that were heard.
        int[] edits = IntStream.rangeClosed(0, heard.size()).toArray();
        int best = 0;
        int fewest = heard.size();
        for (int length = 1; length <= reference.size() && length - heard.size() <= fewest; length++) {
            int diagonal = edits[0]++;
            for (int h = 1; h < edits.length; h++) {
                int paired = diagonal + (reference.get(length - 1).equals(heard.get(h - 1)) ? 0 : 1);
                diagonal = edits[h];
                edits[h] = Math.min(paired, Math.min(edits[h], edits[h - 1]) + 1);
            }
            if (edits[heard.size()] <= fewest) {
                fewest = edits[heard.size()];
                best = length;
            }
        }
        return best > 0 && !reference.get(best - 1).equals(heard.getLast()) ? best - 1 : best;
    }
}
