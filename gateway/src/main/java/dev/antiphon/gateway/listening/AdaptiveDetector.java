package dev.antiphon.gateway.listening;

import java.util.Arrays;

/**
 * A detector with no model. A frame is speech if it stands above the noise floor, has a voice's harmonics, and is less
 * steady than a machine. It coasts on for a while after each, to cover the consonants that follow a vowel.
 */
final class AdaptiveDetector implements VoiceDetector {
    private static final int SAMPLES_PER_MS = Utterance.PCM_RATE / 1000;
    private static final int LOW_BIN = Spectrum.bin(90);
    private static final int VOWEL_BINS = Spectrum.bin(1_000);
    private static final int BINS = Spectrum.bin(2_000);
    private static final int FLOOR_FRAMES = 48;

    /** −75 dBFS, a few steps of a 16-bit sample. */
    private static final double FAINTEST = 3e-8;
    /** A floor made of minima lies some 4 dB below the noise's mean, so this asks for about 2 dB above that. */
    private static final double ABOVE_FLOOR = 4;
    /** The product of ripple and periodicity at which speech is as likely as not. */
    private static final double VOICED = 0.105;

    private static final double PLAINLY_PERIODIC = 0.7;
    private static final double STEADY = 0.95;
    private static final int COMPARED_SAMPLES = 24 * SAMPLES_PER_MS;
    /** That of mains hum at 50 Hz. */
    private static final int LONGEST_PERIOD = 20 * SAMPLES_PER_MS;

    /** The periodicity of breath stays below this. */
    private static final double BREATHY = 0.55;

    /** The ring of a knock falls to less than this share of its power from one frame to the next. */
    private static final double RINGING = 0.1;

    private static final int COUGH_FRAMES = 4;
    private static final int HANGOVER_FRAMES = 10;
    private static final double HANGOVER_PROBABILITY = 0.7;

    private final float[] recent = new float[3 * FRAME_SAMPLES];
    private final Biquad withoutRumble = Biquad.highPass(80);
    private final Spectrum spectrum = new Spectrum();
    private final NoiseFloor floor = new NoiseFloor(BINS, 0.25, FLOOR_FRAMES);
    private final Harmonics harmonics = new Harmonics();
    private final double[] power = new double[Spectrum.SIZE / 2];
    private final double[] noise = new double[BINS];
    private int hangover;
    private int breathFrames;
    private boolean mayStartTurn;

    @Override
    public double speechProbability(float[] frame) {
        int kept = recent.length - FRAME_SAMPLES;
        System.arraycopy(recent, FRAME_SAMPLES, recent, 0, kept);
        for (int i = 0; i < FRAME_SAMPLES; i++) {
            recent[kept + i] = (float) withoutRumble.filter(frame[i]);
        }
        double earlierPower = powerBelow(VOWEL_BINS);
        spectrum.compute(recent, power);
        floor.add(power);
        Arrays.setAll(noise, floor::of);
        harmonics.add(power, noise);

        double periodicity = standsOut() ? bestMatch(Harmonics.SHORTEST_PERIOD, LONGEST_PERIOD) : 0;
        double probability = periodicity > 0 ? voicedProbability(harmonics.depth(), periodicity) : 0;
        boolean voiced = probability > 0.5;
        hangover = voiced ? HANGOVER_FRAMES : Math.max(0, hangover - 1);
        boolean coasting = !voiced && hangover > 0;
        boolean hasDiedAway = powerBelow(VOWEL_BINS) < RINGING * earlierPower;
        // A cough often ends in a grunt, so after a rush of breath a voice must last a frame longer.
        mayStartTurn = !coasting && breathFrames < COUGH_FRAMES && !hasDiedAway;
        if (voiced || !isLoudAndDeep()) {
            breathFrames = 0;
        } else if (periodicity < BREATHY) {
            breathFrames = Math.min(breathFrames + 1, COUGH_FRAMES);
        }
        return coasting ? HANGOVER_PROBABILITY : probability;
    }

    @Override
    public boolean mayStartTurn() {
        return mayStartTurn;
    }

    /** By the mean of each bin's own ratio, so that a few loud bins of hum hide nothing. */
    private boolean standsOut() {
        double ratios = 0;
        for (int bin = LOW_BIN; bin < VOWEL_BINS; bin++) {
            ratios += power[bin] / (noise[bin] + Double.MIN_NORMAL);
        }
        return powerBelow(VOWEL_BINS) > FAINTEST && ratios > ABOVE_FLOOR * (VOWEL_BINS - LOW_BIN);
    }

    /** A cough is, and the consonants that start a word are not. */
    private boolean isLoudAndDeep() {
        double background = sum(noise, VOWEL_BINS);
        return powerBelow(VOWEL_BINS) > Math.max(10 * background, 0.15 * powerBelow(power.length));
    }

    private double powerBelow(int bin) {
        return sum(power, bin);
    }

    private static double sum(double[] bins, int end) {
        double sum = 0;
        for (int bin = LOW_BIN; bin < end; bin++) {
            sum += bins[bin];
        }
        return sum;
    }

    /** Noise has a little ripple by chance, and a knock rings for a few periods. Only a voice does well at both. */
    private double voicedProbability(double ripple, double periodicity) {
        double odds = Math.pow(ripple * Math.min(periodicity, PLAINLY_PERIODIC) / VOICED, 4);
        // Hum or a beep matches itself a frame ago as well as it does a period ago. A voice has moved on by then.
        boolean steady = odds > 0.1 && bestMatch(FRAME_SAMPLES, FRAME_SAMPLES + LONGEST_PERIOD) > STEADY * periodicity;
        return steady ? 0 : odds / (1 + odds);
    }

    /** Up to 1: how like the latest samples are to those some lag earlier. Every other sample is enough to tell. */
    private double bestMatch(int shortestLag, int longestLag) {
        // All three by lag, the longest first. C2 makes vector code of a loop only if its arrays share their index.
        float[] earlier = new float[longestLag - shortestLag + 1];
        float[] products = new float[earlier.length];
        float[] energies = new float[earlier.length];
        for (int i = recent.length - COMPARED_SAMPLES; i < recent.length; i += 2) {
            float sample = recent[i];
            System.arraycopy(recent, i - longestLag, earlier, 0, earlier.length);
            for (int lag = 0; lag < earlier.length; lag++) {
                products[lag] += sample * earlier[lag];
                energies[lag] += sample * sample + earlier[lag] * earlier[lag];
            }
        }
        double best = 0;
        for (int lag = 0; lag < earlier.length; lag++) {
            best = Math.max(best, 2 * products[lag] / (energies[lag] + Float.MIN_NORMAL));
        }
        return best;
    }
}
