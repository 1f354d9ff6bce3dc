package dev.antiphon.eval.suite;

import dev.antiphon.eval.client.Reply;
import dev.antiphon.eval.result.Exhibit;
import dev.antiphon.eval.result.Sample;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Keeps the speech of the few samples that went most wrong. */
final class Worst {
    private static final int KEPT = 20;

    private record Entry(Sample sample, Trial trial, double badness) {}

    private final List<Entry> entries = new ArrayList<>();

    void offer(Sample sample, Trial trial) {
        double badness = badness(sample);
        if (badness > 0) {
            entries.add(new Entry(sample, trial, badness));
            entries.sort(Comparator.comparingDouble(Entry::badness).reversed());
            if (entries.size() > KEPT) {
                entries.removeLast();
            }
        }
    }

    /** Worst first. Their speech is written to the folder. */
    List<Exhibit> exhibits(Path folder) {
        return entries.stream()
                .map(entry -> {
                    Reply reply = entry.trial.reply();
                    byte[] pcm = reply == null ? new byte[0] : reply.pcm();
                    return new Exhibit(
                            entry.sample,
                            entry.trial.given(),
                            pcm.length > 0 ? Recordings.save(Recordings.wav(pcm), folder) : null);
                })
                .toList();
    }

    /** A failure outranks a bad end, which outranks a wrong answer, and then come word errors and gaps. */
    private static double badness(Sample sample) {
        Sample.Words words = sample.words();
        Sample.Answer answer = sample.answer();
        Sample.Playback playback =
                sample.timing() == null ? null : sample.timing().playback();
        double badness = sample.error() == null ? 0 : 16;
        if (words != null) {
            badness += words.tailCut() || words.addedSpeech() ? 8 : 0;
            badness += words.wer() == null ? 0 : Math.min(words.wer(), 1);
        }
        if (answer != null && !answer.correct()) {
            badness += answer.parsed() == null ? 4 : 2;
        }
        if (playback != null) {
            badness += (playback.stalls() > 0 ? 0.25 : 0) + (playback.silences() > 0 ? 0.01 : 0);
        }
        return badness;
    }
}
