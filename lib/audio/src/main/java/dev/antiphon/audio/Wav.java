package dev.antiphon.audio;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads RIFF, RIFX and RF64 files of PCM, float, A-law or mu-law. Writes mono 16-bit PCM. */
public final class Wav {
    private static final int HEADER_BYTES = 44;
    private static final int UNKNOWN_SIZE = 0xFFFF_FFFF;

    private Wav() {}

    /**
     * Mixes all channels to mono. Samples that are not finite become silence.
     *
     * @throws AudioFormatException naming what the bytes are, if they are not such a file
     */
    public static Audio read(byte[] file) {
        WavChunks chunks = WavChunks.of(file);
        WavFormat format = WavFormat.parse(chunks.format());
        return new Audio(format.mono(chunks.data()), format.sampleRate());
    }

    /** A whole file, with true sizes. */
    public static byte[] write(Audio audio) {
        return write(Pcm16.toBytes(audio.samples()), audio.sampleRate());
    }

    /** A whole file, with true sizes, of samples that are already {@link Pcm16}. */
    public static byte[] write(byte[] pcm, int sampleRate) {
        return ByteBuffer.allocate(HEADER_BYTES + pcm.length)
                .put(header(sampleRate, pcm.length))
                .put(pcm)
                .array();
    }

    /** What goes once before {@link Pcm16} samples whose number is not yet known. */
    public static byte[] streamedHeader(int sampleRate) {
        return header(sampleRate, UNKNOWN_SIZE, UNKNOWN_SIZE);
    }

    /** With true sizes, unless they pass the 4 GiB that it can state. */
    static byte[] header(int sampleRate, long pcmBytes) {
        long riffSize = HEADER_BYTES - 8 + pcmBytes;
        return riffSize < Integer.toUnsignedLong(UNKNOWN_SIZE)
                ? header(sampleRate, (int) riffSize, (int) pcmBytes)
                : streamedHeader(sampleRate);
    }

    private static byte[] header(int sampleRate, int riffSize, int dataSize) {
        return ByteBuffer.allocate(HEADER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put("RIFF".getBytes(US_ASCII))
                .putInt(riffSize)
                .put("WAVEfmt ".getBytes(US_ASCII))
                .putInt(16)
                .putShort((short) 1) // PCM
                .putShort((short) 1) // mono
                .putInt(sampleRate)
                .putInt(sampleRate * Pcm16.SAMPLE_BYTES)
                .putShort((short) Pcm16.SAMPLE_BYTES)
                .putShort((short) Short.SIZE)
                .put("data".getBytes(US_ASCII))
                .putInt(dataSize)
                .array();
    }
}
