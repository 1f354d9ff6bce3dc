package dev.antiphon.gateway.listening;

/**
 * A stretch of a caller's audio. The receiver owns both arrays.
 *
 * @param audio the client's own bytes, in {@code format}
 * @param pcm the same sound for the recogniser: 16-bit samples at {@link #PCM_RATE}
 */
@SuppressWarnings("ArrayRecordComponent") // Too large to copy, and never compared.
public record Utterance(long startMs, long endMs, AudioFormat format, byte[] audio, byte[] pcm) {
    public static final int PCM_RATE = 16_000;
}
