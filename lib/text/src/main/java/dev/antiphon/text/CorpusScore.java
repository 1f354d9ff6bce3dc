package dev.antiphon.text;

import java.util.ArrayList;
import java.util.List;

/** Pools the errors of many utterances. A mean of their rates would give short ones too much weight. */
public final class CorpusScore {
    private final Normaliser normaliser;
    private final List<String> failures = new ArrayList<>();
    private WordErrors errors = WordErrors.NONE;

    public CorpusScore(Normaliser normaliser) {
        this.normaliser = normaliser;
    }

    public void add(String reference, String transcript) {
        errors = errors.plus(Alignment.of(normaliser, reference, transcript).errors());
    }

    /** An utterance that gave no result counts as all deletions, and is listed. */
    public void addFailure(String id, String reference) {
        failures.add(id);
        add(reference, "");
    }

    public WordErrors errors() {
        return errors;
    }

    public List<String> failures() {
        return List.copyOf(failures);
    }

    /** Throws {@link IllegalStateException} if no reference had a word. */
    public double wer() {
        return errors.rate().orElseThrow(() -> new IllegalStateException("no reference words were scored"));
    }
}
