package dev.antiphon.talker.phonemes;

import dev.antiphon.talker.phonemes.Pronunciation.Extent;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds a clause's words in its phonemes. Counting spaces would not do: espeak-ng joins "in the" into one word and makes
 * several of "42". So the words, each pronounced alone, are aligned with the clause by edit distance.
 */
final class WordAlignment {
    private WordAlignment() {}

    /** One extent of {@code together} for each of {@code alone}, in order and without overlap. */
    static List<Extent> find(List<String> alone, String together) {
        String joined = String.join(" ", alone);
        int[] positions = positions(joined, together);
        List<Extent> extents = new ArrayList<>();
        int start = 0;
        int separator = -1;
        for (String word : alone) {
            separator += word.length() + 1;
            int next = positions[separator];
            int end = next;
            while (start < end && together.charAt(start) == ' ') {
                start++;
            }
            while (end > start && together.charAt(end - 1) == ' ') {
                end--;
            }
            extents.add(new Extent(start, end));
            start = next;
        }
        return extents;
    }

    /** For each index of {@code from}, and for its end, the matching index of {@code to}. */
    private static int[] positions(String from, String to) {
        int[][] cost = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                cost[i][j] = i == 0 || j == 0
                        ? i + j
                        : Math.min(
                                cost[i - 1][j - 1] + change(from.charAt(i - 1), to.charAt(j - 1)),
                                Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
        }
        int[] positions = new int[from.length() + 1];
        int j = to.length();
        positions[from.length()] = j;
        for (int i = from.length(); i > 0; ) {
            if (j > 0 && cost[i][j] == cost[i - 1][j - 1] + change(from.charAt(i - 1), to.charAt(j - 1))) {
                positions[--i] = --j;
            } else if (cost[i][j] == cost[i - 1][j] + 1) {
                positions[--i] = j;
            } else {
                j--;
            }
        }
        return positions;
    }

    /** A space never turns into a sound. */
    private static int change(char from, char to) {
        if (from == to) {
            return 0;
        }
        return from == ' ' || to == ' ' ? 3 : 1;
    }
}
