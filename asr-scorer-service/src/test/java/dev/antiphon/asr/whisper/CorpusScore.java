package dev.antiphon.asr.whisper;

import dev.antiphon.text.Alignment;
import dev.antiphon.text.Normaliser;
import dev.antiphon.text.WordErrors;

/** Pools the errors of many clips. */
final class CorpusScore {
    private final Normaliser normaliser;
    private WordErrors errors = WordErrors.NONE;

    CorpusScore(Normaliser normaliser) {
        this.normaliser = normaliser;
    }

    void add(String reference, String transcript) {
        errors = errors.plus(Alignment.of(normaliser, reference, transcript).errors());
    }

    WordErrors errors() {
        return errors;
    }

    double wer() {
        return errors.rate().orElseThrow();
    }
}
