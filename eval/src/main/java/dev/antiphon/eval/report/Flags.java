package dev.antiphon.eval.report;

import dev.antiphon.eval.result.Sample;
import java.util.ArrayList;
import java.util.List;

/** Names what is wrong with a sample. */
final class Flags {
    private Flags() {}

    /** Empty if nothing is. A failure stands alone, since its lost words and its wrong answer only follow from it. */
    static List<String> of(Sample sample, Wording wording) {
        if (sample.error() != null) {
            return List.of("failed");
        }
        List<String> flags = new ArrayList<>();
        Sample.Answer answer = sample.answer();
        if (answer != null) {
            addIf(flags, answer.parsed() == null, "unparsed");
            addIf(flags, answer.parsed() != null && !answer.correct(), "wrong answer");
            addIf(flags, answer.correct() && Boolean.FALSE.equals(answer.strictlyCorrect()), "not after ####");
        }
        Sample.Words words = sample.words();
        if (words != null && wording.ownSpeech()) {
            addIf(flags, words.tailCut(), "cut tail");
            addIf(flags, words.lastWordWrong(), "last " + wording.unit() + " wrong");
            addIf(flags, words.addedSpeech(), "added speech");
        }
        if (words != null) {
            int errors = words.substitutions() + words.deletions() + words.insertions();
            addIf(flags, errors > 0, Text.count(errors, wording.unit() + " error"));
        }
        Sample.Playback playback =
                sample.timing() == null ? null : sample.timing().playback();
        if (playback != null) {
            addIf(flags, playback.silences() > 0, "gaps: " + Text.count(playback.silences(), "silence"));
            addIf(flags, playback.stalls() > 0, "gaps: " + Text.count(playback.stalls(), "stall"));
        }
        return flags;
    }

    private static void addIf(List<String> flags, boolean raised, String flag) {
        if (raised) {
            flags.add(flag);
        }
    }
}
