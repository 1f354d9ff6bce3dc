package dev.antiphon.gateway.listening;

/** A second-order Butterworth filter over one stream at the recogniser's rate. */
final class Biquad {
    /** Keeps the state out of the subnormal numbers, which are very slow, during digital silence. */
    private static final double NUDGE = 1e-15;

    private final double outer;
    private final double middle;
    private final double firstFeedback;
    private final double secondFeedback;
    private double first;
    private double second;

    private Biquad(int hertz, int sign) {
        double angle = 2 * Math.PI * hertz / Utterance.PCM_RATE;
        double damping = Math.sin(angle) / Math.sqrt(2);
        outer = (1 - sign * Math.cos(angle)) / 2 / (1 + damping);
        middle = 2 * sign * outer;
        firstFeedback = -2 * Math.cos(angle) / (1 + damping);
        secondFeedback = (1 - damping) / (1 + damping);
    }

    static Biquad lowPass(int hertz) {
        return new Biquad(hertz, 1);
    }

    static Biquad highPass(int hertz) {
        return new Biquad(hertz, -1);
    }

    double filter(double sample) {
        double out = outer * sample + first;
        first = middle * sample - firstFeedback * out + second;
        second = outer * sample - secondFeedback * out + NUDGE;
        return out;
    }
}
