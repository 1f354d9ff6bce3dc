package dev.antiphon.audio;

/** The two companding laws of telephony: one byte a sample, 8,000 samples a second. */
public enum G711 {
    MU_LAW,
    A_LAW;

    public static final int SAMPLE_RATE = 8_000;

    private static final float FULL_SCALE = 32_768;
    private static final int SIGN = 0x80;
    private static final int MU_BIAS = 132;
    private static final int A_INVERTED_BITS = 0x55;

    private static final float[] MU_LEVELS = MU_LAW.levels();
    private static final float[] A_LEVELS = A_LAW.levels();

    public float[] toFloats(byte[] codes) {
        float[] levels = this == MU_LAW ? MU_LEVELS : A_LEVELS;
        float[] samples = new float[codes.length];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = levels[Byte.toUnsignedInt(codes[i])];
        }
        return samples;
    }

    /** Clips at full scale. NaN becomes silence. */
    public byte[] toBytes(float[] samples) {
        byte[] codes = new byte[samples.length];
        for (int i = 0; i < codes.length; i++) {
            int linear = Math.clamp(Math.round(samples[i] * FULL_SCALE), Short.MIN_VALUE, Short.MAX_VALUE);
            codes[i] = (byte) (this == MU_LAW ? ~toMuLaw(linear) : toALaw(linear) ^ A_INVERTED_BITS);
        }
        return codes;
    }

    float decode(byte code) {
        return (this == MU_LAW ? fromMuLaw(~code) : fromALaw(code ^ A_INVERTED_BITS)) / FULL_SCALE;
    }

    /** By unsigned code. */
    private float[] levels() {
        float[] levels = new float[256];
        for (int code = 0; code < levels.length; code++) {
            levels[code] = decode((byte) code);
        }
        return levels;
    }

    // Once its inverted bits are put right, a code is a sign, a 3-bit exponent and a 4-bit mantissa.

    private static int fromMuLaw(int code) {
        int magnitude = ((((code & 15) << 3) + MU_BIAS) << ((code >> 4) & 7)) - MU_BIAS;
        return (code & SIGN) == 0 ? magnitude : -magnitude;
    }

    private static int fromALaw(int code) {
        int exponent = (code >> 4) & 7;
        int mantissa = ((code & 15) << 4) + 8;
        int magnitude = exponent == 0 ? mantissa : (mantissa + 256) << (exponent - 1);
        return (code & SIGN) == 0 ? -magnitude : magnitude;
    }

    private static int toMuLaw(int linear) {
        int biased = Math.min((Math.abs(linear >> 2) << 2) + MU_BIAS, Short.MAX_VALUE);
        int exponent = exponent(biased);
        return (linear < 0 ? SIGN : 0) | (exponent << 4) | ((biased >> (exponent + 3)) & 15);
    }

    private static int toALaw(int linear) {
        int magnitude = linear < 0 ? ~linear : linear;
        int exponent = exponent(magnitude);
        return (linear < 0 ? 0 : SIGN) | (exponent << 4) | ((magnitude >> (Math.max(exponent, 1) + 3)) & 15);
    }

    private static int exponent(int magnitude) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(magnitude >> 8);
    }
}
