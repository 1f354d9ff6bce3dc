package dev.antiphon.eval.report;

import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Result;
import dev.antiphon.text.Normaliser;

/**
 * How to speak of a run's errors.
 *
 * @param characters whether they are counted, as for a language that is written without spaces
 * @param ownSpeech whether the speech is the server's; a recording of a person has no cut tail to answer for
 */
record Wording(boolean characters, boolean ownSpeech) {
    static Wording of(Result result) {
        String language = result.settings().getOrDefault("language", "en");
        return new Wording(
                Normaliser.countsCharacters(language), !result.suite().equals("asr"));
    }

    String unit() {
        return characters ? "character" : "word";
    }

    String rate() {
        return characters ? "CER" : "WER";
    }

    String title(Metric metric) {
        return characters ? metric.title().replace("Word", "Character").replace("word", unit()) : metric.title();
    }
}
