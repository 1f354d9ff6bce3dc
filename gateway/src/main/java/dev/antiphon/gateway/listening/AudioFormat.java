package dev.antiphon.gateway.listening;

import dev.antiphon.audio.G711;
import dev.antiphon.audio.Pcm16;

/** How a live client's audio is encoded. All are mono. */
public enum AudioFormat {
    PCM(24_000, Pcm16.SAMPLE_BYTES),
    PCMU(G711.SAMPLE_RATE, 1),
    PCMA(G711.SAMPLE_RATE, 1);

    private final int sampleRate;
    private final int sampleBytes;

    AudioFormat(int sampleRate, int sampleBytes) {
        this.sampleRate = sampleRate;
        this.sampleBytes = sampleBytes;
    }

    public int sampleRate() {
        return sampleRate;
    }

    public int sampleBytes() {
        return sampleBytes;
    }

    public int bytesPerMs() {
        return sampleRate / 1000 * sampleBytes;
    }

    public float[] toFloats(byte[] audio) {
        return switch (this) {
            case PCM -> Pcm16.toFloats(audio);
            case PCMU -> G711.MU_LAW.toFloats(audio);
            case PCMA -> G711.A_LAW.toFloats(audio);
        };
    }

    public byte[] toBytes(float[] samples) {
        return switch (this) {
            case PCM -> Pcm16.toBytes(samples);
            case PCMU -> G711.MU_LAW.toBytes(samples);
            case PCMA -> G711.A_LAW.toBytes(samples);
        };
    }
}
