package dev.antiphon.talker.piper;

import dev.antiphon.talker.phonemes.Pronunciation.Extent;
import dev.antiphon.talker.text.Phrase;
import java.util.List;

/**
 * A phrase as frames. One with nothing to pronounce has none.
 *
 * @param latents [frames × channels]
 * @param speaker empty for a voice with one speaker
 * @param words the frames of each of the phrase's words; empty if there are no frames
 */
@SuppressWarnings("ArrayRecordComponent")
public record VoicedPhrase(
        Phrase phrase, int frames, float[] latents, float[] speaker, List<Extent> words, int pauseMs) {
    static VoicedPhrase silent(Phrase phrase) {
        return new VoicedPhrase(phrase, 0, new float[0], new float[0], List.of(), 0);
    }
}
