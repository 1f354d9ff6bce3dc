package dev.antiphon.talker.piper;

import java.util.Arrays;

/**
 * Where each id of a phrase lies in time. Now and then a voice rests so long between two words that the stream seems to
 * have stalled, and such a rest is shortened.
 */
final class Timeline {
    private final int[] firstIds;
    /** How many of each id's frames are played. */
    private final int[] kept;
    /** Which of the model's frames each played one is. */
    private final int[] sources;

    /** A rest lasts from the start of a word's last sound, which may itself be silent, to the next word. */
    Timeline(String phonemes, int[] firstIds, float[] durations, int mostRestFrames) {
        this.firstIds = firstIds;
        kept = new int[durations.length];
        Arrays.setAll(kept, id -> (int) durations[id]);
        for (int space = phonemes.indexOf(' '); space >= 0; space = phonemes.indexOf(' ', space + 1)) {
            int sound = space;
            while (sound > 0 && !Character.isLetter(phonemes.charAt(sound))) {
                sound--;
            }
            shorten(firstIds[sound], firstIds[space + 1], mostRestFrames);
        }
        sources = new int[keptOf(0, kept.length)];
        int played = 0;
        int start = 0;
        for (int id = 0; id < kept.length; id++) {
            // An id loses frames from its middle, so that it still joins its neighbours.
            int lost = (int) durations[id] - kept[id];
            for (int frame = 0; frame < kept[id]; frame++) {
                sources[played++] = start + frame + (frame < kept[id] / 2 ? 0 : lost);
            }
            start += (int) durations[id];
        }
    }

    int frames() {
        return sources.length;
    }

    /** The played frame at which a phoneme begins. */
    int startOf(int phoneme) {
        return keptOf(0, firstIds[phoneme]);
    }

    /** How many of the model's frames it takes to play the first {@code frames}. */
    int needed(int frames) {
        return frames == 0 ? 0 : sources[frames - 1] + 1;
    }

    /** The first {@code frames} that are played, out of the model's {@code latents}. Both are [frames × channels]. */
    float[] play(float[] latents, int frames, int channels) {
        float[] played = new float[frames * channels];
        for (int frame = 0; frame < frames; frame++) {
            System.arraycopy(latents, sources[frame] * channels, played, frame * channels, channels);
        }
        return played;
    }

    private void shorten(int from, int to, int most) {
        for (int excess = keptOf(from, to) - most; excess > 0; excess--) {
            int longest = from;
            for (int id = from; id < to; id++) {
                longest = kept[id] > kept[longest] ? id : longest;
            }
            kept[longest]--;
        }
    }

    private int keptOf(int from, int to) {
        return Arrays.stream(kept, from, to).sum();
    }
}
