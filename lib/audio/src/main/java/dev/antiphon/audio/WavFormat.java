package dev.antiphon.audio;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/**
 * A WAV file's {@code fmt} chunk, and the decoding that it describes.
 *
 * @param sampleBytes the room that a sample takes; fewer bits than that fill it from the top
 */
record WavFormat(Encoding encoding, int channels, int sampleRate, int sampleBytes) {
    private static final int EXTENSIBLE = 0xFFFE;
    private static final int SUBFORMAT_OFFSET = 24;

    enum Encoding {
        PCM,
        FLOAT,
        A_LAW,
        MU_LAW;

        static Optional<Encoding> of(int tag) {
            return switch (tag) {
                case 1 -> Optional.of(PCM);
                case 3 -> Optional.of(FLOAT);
                case 6 -> Optional.of(A_LAW);
                case 7 -> Optional.of(MU_LAW);
                default -> Optional.empty();
            };
        }

        boolean fits(int sampleBytes) {
            return switch (this) {
                case PCM -> sampleBytes >= 1 && sampleBytes <= Long.BYTES;
                case FLOAT -> sampleBytes == Float.BYTES || sampleBytes == Double.BYTES;
                case A_LAW, MU_LAW -> sampleBytes == 1;
            };
        }
    }

    /** As with ADPCM, GSM or MP3, which {@link #parse} refuses. */
    static boolean isCompressed(ByteBuffer chunk) {
        return Encoding.of(tag(chunk)).isEmpty();
    }

    private static int tag(ByteBuffer chunk) {
        boolean extensible = chunk.limit() >= 2 && chunk.getChar(0) == EXTENSIBLE;
        if (chunk.limit() < (extensible ? SUBFORMAT_OFFSET + 4 : 16)) {
            throw new AudioFormatException("the WAV file is cut short or damaged: its fmt chunk is incomplete");
        }
        return extensible ? subformat(chunk) : chunk.getChar(0);
    }

    static WavFormat parse(ByteBuffer chunk) {
        Encoding encoding = Encoding.of(tag(chunk))
                .orElseThrow(() -> new AudioFormatException("the WAV file holds compressed audio, such as ADPCM"));
        int channels = chunk.getChar(2);
        if (channels == 0) {
            throw new AudioFormatException("the WAV file states that it has no channels");
        }
        int bits = chunk.getChar(14);
        int sampleBytes = Math.max(chunk.getChar(12) / channels, Math.ceilDiv(bits, Byte.SIZE));
        if (!encoding.fits(sampleBytes)) {
            throw new AudioFormatException("the WAV file states an impossible " + sampleBytes * Byte.SIZE
                    + " bits for a " + encoding + " sample");
        }
        return new WavFormat(
                encoding, channels, Audio.checkedRate(Integer.toUnsignedLong(chunk.getInt(4))), sampleBytes);
    }

    /** The first 32 bits of a GUID. Big-endian writers differ on which half holds the tag; the other is zero. */
    private static int subformat(ByteBuffer chunk) {
        return chunk.getChar(SUBFORMAT_OFFSET) | chunk.getChar(SUBFORMAT_OFFSET + 2);
    }

    /** The mean of the channels. An incomplete last frame is dropped. */
    float[] mono(ByteBuffer data) {
        float[] mono = new float[data.limit() / (channels * sampleBytes)];
        for (int frame = 0; frame < mono.length; frame++) {
            float sum = 0;
            for (int channel = 0; channel < channels; channel++) {
                sum += sample(data, frame * channels + channel);
            }
            mono[frame] = sum / channels;
        }
        return mono;
    }

    /** From −1 to 1. {@code index} counts the samples of all channels. */
    float sample(ByteBuffer data, int index) {
        int at = index * sampleBytes;
        return switch (encoding) {
            case PCM -> sampleBytes == 1 ? ((data.get(at) & 0xff) - 128) / 128f : signed(data, at);
            case FLOAT -> bounded(sampleBytes == Float.BYTES ? data.getFloat(at) : data.getDouble(at));
            case A_LAW -> G711.A_LAW.decode(data.get(at));
            case MU_LAW -> G711.MU_LAW.decode(data.get(at));
        };
    }

    private float signed(ByteBuffer data, int at) {
        boolean bigEndian = data.order().equals(ByteOrder.BIG_ENDIAN);
        long value = 0;
        for (int i = 0; i < sampleBytes; i++) {
            value = (value >>> 8) | ((long) data.get(at + (bigEndian ? sampleBytes - 1 - i : i)) << 56);
        }
        return value * 0x1p-63f;
    }

    /** One NaN would spread through every filter that follows. */
    private static float bounded(double value) {
        return Double.isFinite(value) ? (float) Math.clamp(value, -1, 1) : 0;
    }
}
