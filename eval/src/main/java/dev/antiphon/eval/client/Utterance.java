package dev.antiphon.eval.client;

import dev.antiphon.audio.Audio;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A recording in the frames that a microphone would give.
 *
 * @param speechEndMs the end of the last frame that is within 35 dB of the loudest
 */
record Utterance(List<float[]> frames, double speechEndMs) {
    static final int FRAME_MS = 20;

    private static final double QUIET_POWER = Math.pow(10, -3.5);

    static Utterance of(Audio audio) {
        int length = frameSamples(audio.sampleRate());
        List<float[]> frames = new ArrayList<>();
        for (int start = 0; start < audio.samples().length; start += length) {
            frames.add(Arrays.copyOfRange(audio.samples(), start, start + length));
        }
        double loudest = frames.stream().mapToDouble(Utterance::power).max().orElse(0);
        int spoken = frames.size();
        while (spoken > 0 && power(frames.get(spoken - 1)) < loudest * QUIET_POWER) {
            spoken--;
        }
        return new Utterance(frames, spoken * FRAME_MS);
    }

    static int frameSamples(int sampleRate) {
        return sampleRate * FRAME_MS / 1000;
    }

    private static double power(float[] frame) {
        double sum = 0;
        for (float sample : frame) {
            sum += sample * sample;
        }
        return sum;
    }
}
