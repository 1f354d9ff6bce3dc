package dev.antiphon.audio;

/** Mono samples from −1 to 1. The array is shared, never copied. */
@SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
public record Audio(float[] samples, int sampleRate) {
    private static final int MIN_RATE = 1_000;
    private static final int MAX_RATE = 768_000;

    /** Throws {@link AudioFormatException} for a rate that no recording has. */
    public Audio {
        checkedRate(sampleRate);
    }

    public double seconds() {
        return (double) samples.length / sampleRate;
    }

    /** A low rate can grow many times over, so limit {@link #seconds} first where the audio came from outside. */
    public Audio resampled(int newRate) {
        return newRate == sampleRate ? this : new Audio(new Resampler(sampleRate, newRate).finish(samples), newRate);
    }

    static int checkedRate(long rate) {
        if (rate < MIN_RATE || rate > MAX_RATE) {
            throw new AudioFormatException(
                    "the sample rate is " + rate + " Hz; it must be from " + MIN_RATE + " to " + MAX_RATE);
        }
        return (int) rate;
    }
}
