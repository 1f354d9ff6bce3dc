package dev.antiphon.asr.whisper;

import java.util.List;

/**
 * How to hear a window with timestamps.
 *
 * @param languages from {@link Whisper#language}: those to choose among, or none for all
 * @param prompt text that the speech may follow, which guides spelling and style; only its end is read
 * @param temperature of the first try, from 0 to 1
 * @param translate whether to write English, whatever is spoken
 * @param timeWords whether segments list their words
 */
public record Guidance(
        List<String> languages, String prompt, double temperature, boolean translate, boolean timeWords) {
    public Guidance in(String language) {
        return new Guidance(List.of(language), prompt, temperature, translate, timeWords);
    }
}
