package dev.antiphon.eval.client;

import dev.antiphon.audio.Audio;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A recording in the frames that a microphone would give.
 *
 * @param speechEndMs the end of the last frame that stands out from the noise
 */
record Utterance(List<float[]> frames, double speechEndMs) {
    static final int FRAME_MS = 20;

    // Ratios of power. Speech is 10 dB above the noise, but a limit further than 35 dB below the loudest frame would
    // take breaths for speech, and one closer than 20 dB would miss soft words.
    private static final double ABOVE_NOISE = 10;
    private static final double LOWEST_LIMIT = Math.pow(10, -3.5);
    private static final double HIGHEST_LIMIT = Math.pow(10, -2);

    static Utterance of(Audio audio) {
        int length = frameSamples(audio.sampleRate());
        List<float[]> frames = new ArrayList<>();
        for (int start = 0; start < audio.samples().length; start += length) {
            frames.add(Arrays.copyOfRange(audio.samples(), start, start + length));
        }
        double[] powers = frames.stream().mapToDouble(Utterance::power).sorted().toArray();
        if (powers.length == 0) {
            return new Utterance(frames, 0);
        }
        double loudest = powers[powers.length - 1];
        double noise = powers[powers.length / 10];
        double limit = Math.clamp(noise * ABOVE_NOISE, loudest * LOWEST_LIMIT, loudest * HIGHEST_LIMIT);
        int spoken = frames.size();
        while (spoken > 0 && power(frames.get(spoken - 1)) < limit) {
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
