package dev.antiphon.eval.wer;

import dev.antiphon.eval.result.Metric;
import dev.antiphon.text.WordErrors;
import java.util.EnumMap;
import java.util.Map;

/** Pools the errors of many utterances. A mean of their rates would give short ones too much weight. */
public final class Corpus {
    private WordErrors all = WordErrors.NONE;
    private WordErrors rest = WordErrors.NONE;
    private int aboveHalf;
    private int tailCuts;
    private int lastWordsWrong;
    private int additions;

    /** An utterance with no reference words is above half if anything was heard. */
    public void add(WordErrors errors, boolean tailCut, boolean lastWordWrong, boolean addedSpeech) {
        all = all.plus(errors);
        if (2 * errors.edits() > errors.referenceWords()) {
            aboveHalf++;
        } else {
            rest = rest.plus(errors);
        }
        tailCuts += tailCut ? 1 : 0;
        lastWordsWrong += lastWordWrong ? 1 : 0;
        additions += addedSpeech ? 1 : 0;
    }

    public WordErrors errors() {
        return all;
    }

    /** A rate over no reference words is absent, since it is not a rate of 0. */
    public Map<Metric, Double> totals() {
        Map<Metric, Double> totals = new EnumMap<>(Metric.class);
        all.rate().ifPresent(rate -> totals.put(Metric.WER, rate));
        rest.rate().ifPresent(rate -> totals.put(Metric.WER_OF_REST, rate));
        totals.put(Metric.ABOVE_HALF, (double) aboveHalf);
        totals.put(Metric.TAIL_CUTS, (double) tailCuts);
        totals.put(Metric.LAST_WORD_WRONG, (double) lastWordsWrong);
        totals.put(Metric.ADDED_SPEECH, (double) additions);
        return totals;
    }
}
