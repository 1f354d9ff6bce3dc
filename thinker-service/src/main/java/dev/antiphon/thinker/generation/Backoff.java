package dev.antiphon.thinker.generation;

/**
 * Chooses how many tokens to draft for one reply, from how its latest drafts fared. It counts and never times, so the same
 * request alone takes the same steps.
 */
final class Backoff {
    /** A reply for which drafts do not pay tries one again after this many tokens. */
    static final int PROBE_TOKENS = 24;

    /** What is left of the past after each round. */
    private static final double MEMORY = 0.8;

    // Of the drafts that had no wrong one before them. It starts hopeful.
    private double right = 1.5;
    private double judged = 2;

    private int lastRound = -PROBE_TOKENS;

    /**
     * The draft that promises the most tokens for the time.
     *
     * @param cost of guessing and checking one token, as a share of a plain step
     * @param written the reply's length
     */
    int window(int most, double cost, int written) {
        double tokens = 1;
        double reached = 1;
        int window = 0;
        while (window < most) {
            reached *= right / judged;
            if (reached / cost <= tokens / (1 + window * cost)) {
                break;
            }
            tokens += reached;
            window++;
        }
        return window == 0 && written - lastRound >= PROBE_TOKENS ? Math.min(1, most) : window;
    }

    void record(int drafted, int accepted, int written) {
        // What is known from before a pause is out of date.
        double memory = written - accepted - lastRound >= PROBE_TOKENS && lastRound >= 0 ? MEMORY / 2 : MEMORY;
        right = right * memory + accepted;
        judged = judged * memory + Math.min(drafted, accepted + 1);
        lastRound = written;
    }
}
