package dev.antiphon.gateway.listening;

/** Judges one stream of audio, a frame at a time. One thread at a time may use it. */
@FunctionalInterface
public interface VoiceDetector {
    /** 32 ms at {@link Utterance#PCM_RATE}. */
    int FRAME_SAMPLES = 512;

    /** From 0 to 1: how likely the stream's next frame is to be speech. The caller keeps the array. */
    double speechProbability(float[] frame);

    /** False where the latest frame could as well be a cough or a hiss: it can keep a turn going, but not begin one. */
    default boolean mayStartTurn() {
        return true;
    }
}
