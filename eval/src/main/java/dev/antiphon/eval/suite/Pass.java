package dev.antiphon.eval.suite;

import dev.antiphon.eval.client.Reply;
import dev.antiphon.eval.result.Sample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some jobs that have been run and scored: a suite's own, or those that it is set against. */
record Pass(List<Sample> samples, Worst worst, double wallSeconds) {

    /** @param ear null where the words to be scored are a reply's text, and not its speech */
    static Pass run(Batches batches, @Nullable Ear ear, Marker marker, Progress progress) throws InterruptedException {
        List<Sample> samples = new ArrayList<>();
        Worst worst = new Worst();
        try (progress) {
            while (batches.hasNext()) {
                List<Trial> trials = batches.next(progress);
                Map<String, String> transcripts = new HashMap<>();
                Map<String, String> unheard = new HashMap<>();
                if (ear != null) {
                    listen(trials, ear, transcripts, unheard, progress);
                }
                for (Trial trial : trials) {
                    String turnId = trial.reply() == null ? "" : trial.reply().turnId();
                    Sample sample = marker.mark(
                            trial,
                            ear == null ? trial.replyText() : transcripts.getOrDefault(turnId, ""),
                            trial.error() == null ? unheard.get(turnId) : trial.error());
                    samples.add(sample);
                    worst.offer(sample, trial);
                }
            }
        }
        return new Pass(samples, worst, batches.wallSeconds());
    }

    private static void listen(
            List<Trial> trials,
            Ear ear,
            Map<String, String> transcripts,
            Map<String, String> unheard,
            Progress progress)
            throws InterruptedException {
        List<Reply> spoken = trials.stream()
                .flatMap(trial -> Stream.ofNullable(trial.reply()))
                .filter(reply -> reply.pcm().length > 0)
                .toList();
        progress.awaitingScores(spoken.size());
        ear.hear(
                spoken,
                (turnId, transcript) -> {
                    transcripts.put(turnId, transcript);
                    progress.awaitingScores(spoken.size() - transcripts.size() - unheard.size());
                },
                (turnId, why) -> unheard.put(turnId, "the speech was not scored: " + why));
    }
}
