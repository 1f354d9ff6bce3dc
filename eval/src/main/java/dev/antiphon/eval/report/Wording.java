package dev.antiphon.eval.report;

import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Result;
import dev.antiphon.text.Normaliser;
import java.util.Map;

/** What a run's errors are counted in: words, or the characters of a language that is written without spaces. */
record Wording(boolean characters) {
    static Wording of(Result result) {
        Normaliser normaliser = Normaliser.forLanguage(result.settings().getOrDefault("language", "en"), Map.of());
        return new Wording(normaliser.words("文字").size() > 1);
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
