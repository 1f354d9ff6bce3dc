package dev.antiphon.audio;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** 16-bit little-endian PCM. Bytes survive a round trip through floats unchanged. */
public final class Pcm16 {
    public static final int SAMPLE_BYTES = 2;
    private static final float FULL_SCALE = 32_768;
    private static final VarHandle SAMPLE =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);

    private Pcm16() {}

    /** A spare last byte is ignored; use a {@link Decoder} for pieces of a stream. */
    public static float[] toFloats(byte[] pcm) {
        float[] samples = new float[pcm.length / SAMPLE_BYTES];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = (short) SAMPLE.get(pcm, i * SAMPLE_BYTES) / FULL_SCALE;
        }
        return samples;
    }

    /** Clips at full scale. NaN becomes silence. */
    public static byte[] toBytes(float[] samples) {
        ByteBuffer pcm = ByteBuffer.allocate(samples.length * SAMPLE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (float sample : samples) {
            pcm.putShort((short) Math.clamp(Math.round(sample * FULL_SCALE), Short.MIN_VALUE, Short.MAX_VALUE));
        }
        return pcm.array();
    }

    /** Decodes a stream whose pieces may end in the middle of a sample. */
    public static final class Decoder {
        private boolean inMidSample;
        private byte lowByte;

        public float[] push(byte[] piece) {
            float[] samples = new float[(piece.length + (inMidSample ? 1 : 0)) / SAMPLE_BYTES];
            int count = 0;
            for (byte next : piece) {
                if (inMidSample) {
                    samples[count++] = ((next << 8) | (lowByte & 0xff)) / FULL_SCALE;
                }
                lowByte = next;
                inMidSample = !inMidSample;
            }
            return samples;
        }
    }
}
