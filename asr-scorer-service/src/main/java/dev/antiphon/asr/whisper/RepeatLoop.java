package dev.antiphon.asr.whisper;

import java.util.List;

/**
 * Greedy decoding can fall into repeating itself without end. People repeat themselves too, so a loop is only a
 * repetition that has made more tokens than anybody says in that time.
 */
final class RepeatLoop {
    private static final int MIN_REPEATS = 4;
    private static final int SPARE_TOKENS = 16;
    private static final int TOKENS_PER_SECOND = 8;

    private RepeatLoop() {}

    /** How many of {@code tokens} to keep: all, or up to the end of a loop's first round. */
    static int soundLength(List<Integer> tokens, double seconds) {
        boolean plausible = tokens.size() <= SPARE_TOKENS + TOKENS_PER_SECOND * seconds;
        return plausible ? tokens.size() : lengthWithoutRepeats(tokens);
    }

    /** The same, for tokens that are known to be too many. */
    static int lengthWithoutRepeats(List<Integer> tokens) {
        int count = tokens.size();
        for (int period = 1; period * MIN_REPEATS <= count; period++) {
            int kept = count;
            while (kept > period && tokens.get(kept - 1).equals(tokens.get(kept - 1 - period))) {
                kept--;
            }
            if (count - kept >= Math.max(SPARE_TOKENS, (MIN_REPEATS - 1) * period)) {
                return kept;
            }
        }
        return count;
    }
}
