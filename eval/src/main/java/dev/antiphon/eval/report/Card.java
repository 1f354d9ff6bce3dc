package dev.antiphon.eval.report;

import dev.antiphon.eval.report.Facts.Fact;
import dev.antiphon.eval.result.Exhibit;
import dev.antiphon.eval.result.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One of the worst samples, in full.
 *
 * @param rank from 1
 */
record Card(
        int rank,
        Sample sample,
        boolean failed,
        List<String> flags,
        List<Attachment> given,
        @Nullable Attachment spoken,
        List<Step> steps,
        List<Fact> measures) {

    /** A step of the alignment, whose {@code fault} is empty for a match. */
    record Step(String fault, String reference, String heard) {
        static Step of(Sample.Step step) {
            String fault;
            if (step.reference().equals(step.heard())) {
                fault = "";
            } else if (step.heard().isEmpty()) {
                fault = "missing";
            } else {
                fault = step.reference().isEmpty() ? "added" : "wrong";
            }
            return new Step(fault, step.reference(), step.heard());
        }
    }

    static List<Card> of(List<Exhibit> worst, Attachments attachments, Wording wording) {
        return IntStream.range(0, worst.size())
                .mapToObj(i -> {
                    Sample sample = worst.get(i).sample();
                    return new Card(
                            i + 1,
                            sample,
                            sample.error() != null,
                            Flags.of(sample, wording),
                            attachments.given(i),
                            attachments.spoken(i),
                            steps(sample),
                            measures(sample, wording));
                })
                .toList();
    }

    boolean hasGiven() {
        return !given.isEmpty();
    }

    boolean hasSteps() {
        return !steps.isEmpty();
    }

    /** The text that was to be heard, unless it is on the card already as the reply. */
    String reference() {
        String text = sample.words() == null ? "" : sample.words().reference();
        return sample.answer() != null && sample.answer().reply().equals(text) ? "" : text;
    }

    /** None where they would say no more than the text and the transcript do. */
    private static List<Step> steps(Sample sample) {
        if (sample.words() == null || sample.error() != null) {
            return List.of();
        }
        List<Step> steps = sample.words().alignment().stream().map(Step::of).toList();
        return steps.stream().allMatch(step -> step.fault().isEmpty()) ? List.of() : steps;
    }

    private static List<Fact> measures(Sample sample, Wording wording) {
        List<Fact> measures = new ArrayList<>();
        Sample.Words words = sample.words();
        if (words != null && words.wer() != null) {
            measures.add(new Fact(
                    wording.rate(),
                    Text.percent(words.wer()) + " of " + Text.count(words.referenceWords(), wording.unit())));
        }
        Sample.Timing timing = sample.timing();
        if (timing != null) {
            addTime(measures, "First token", timing.ttftMs());
            addTime(measures, "First audio", timing.firstAudioMs());
            addTime(measures, "End to end", timing.e2elMs());
            if (timing.playback() != null && timing.playback().underrunMs() > 0) {
                addTime(measures, "Underrun", timing.playback().underrunMs());
            }
        }
        Sample.Request request = sample.request();
        if (request != null) {
            measures.add(new Fact("Finish", request.finishReason()));
            measures.add(new Fact("Tokens", request.promptTokens() + " in, " + request.outputTokens() + " out"));
        }
        if (sample.answer() != null && !sample.answer().category().isEmpty()) {
            measures.add(new Fact("Category", sample.answer().category()));
        }
        if (sample.turnId() != null) {
            measures.add(new Fact("Turn", sample.turnId()));
        }
        return measures;
    }

    private static void addTime(List<Fact> measures, String name, @Nullable Double ms) {
        if (ms != null) {
            measures.add(new Fact(name, Text.number(ms, 0) + " ms"));
        }
    }
}
