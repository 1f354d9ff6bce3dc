package dev.antiphon.eval.suite;

import dev.antiphon.eval.Places;
import dev.antiphon.eval.client.Reply;
import dev.antiphon.eval.result.Sample;
import dev.antiphon.text.Alignment;
import dev.antiphon.text.Normaliser;
import dev.antiphon.text.WordErrors;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Makes samples of trials. It compares a transcript with the text that the run itself sent or received, so text that
 * the server lost on its way to the scorer counts too.
 */
record Marker(Normaliser normaliser, boolean logRequests) {

    /** With an error, the words are all deletions. */
    Sample mark(Trial trial, String transcript, @Nullable String error) {
        Reply reply = trial.reply();
        return new Sample(
                trial.id(),
                reply == null ? null : reply.turnId(),
                trial.question(),
                error == null ? null : Places.without(error),
                trial.references().stream()
                        .map(reference -> words(reference, error == null ? transcript : "", error == null))
                        .min(Comparator.comparingInt(
                                words -> words.substitutions() + words.deletions() + words.insertions()))
                        .orElse(null),
                trial.answer(),
                reply == null ? null : reply.timing(),
                reply != null && logRequests ? reply.usage() : null);
    }

    private Sample.Words words(String reference, String transcript, boolean heard) {
        Alignment alignment = Alignment.of(normaliser, reference, transcript);
        WordErrors errors = alignment.errors();
        return new Sample.Words(
                reference,
                transcript,
                errors.rate().isPresent() ? errors.rate().getAsDouble() : null,
                errors.substitutions(),
                errors.deletions(),
                errors.insertions(),
                errors.referenceWords(),
                heard && alignment.tailCut(),
                alignment.lastWordWrong(),
                alignment.addedSpeech(),
                alignment.steps().stream()
                        .map(step -> new Sample.Step(step.reference(), step.heard()))
                        .toList());
    }
}
