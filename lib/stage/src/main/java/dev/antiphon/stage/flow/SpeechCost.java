package dev.antiphon.stage.flow;

/** How many threads one listener keeps busy: seconds of work for a second of speech, of late. Not thread-safe. */
final class SpeechCost {
    /** The first guess weighs as much as this much measured speech. */
    private static final double GUESS_SECONDS = 4;

    /** Measurements fade as later speech is made, so that neither idleness nor speed changes what is remembered. */
    private static final double REMEMBERED_SECONDS = 120;

    private double work;
    private double speech = GUESS_SECONDS;

    SpeechCost(double guess) {
        work = guess * GUESS_SECONDS;
    }

    double threads() {
        return work / speech;
    }

    void add(double workSeconds, double speechSeconds) {
        double kept = Math.exp(-speechSeconds / REMEMBERED_SECONDS);
        work = Math.max(0, work * kept + workSeconds);
        speech = speech * kept + speechSeconds;
    }
}
