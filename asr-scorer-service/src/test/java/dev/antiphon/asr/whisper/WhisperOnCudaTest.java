package dev.antiphon.asr.whisper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.antiphon.asr.Clip;
import dev.antiphon.asr.whisper.Passage.Word;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Urgency;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.text.Normaliser;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WhisperOnCudaTest {
    /** The GPU's weights are bfloat16, which may tip a word that the model is unsure of. */
    private static final double MAX_DISAGREEMENT = 0.03;

    @Test
    void theGpuHearsWhatTheCpuHearsAndReplaysItsSteps() {
        Devices.whyNoCuda().ifPresent(reason -> abort(reason));
        ModelFiles files = ModelStore.fromEnvironment().open("openai/whisper-tiny");
        try (ComputePool pool = new ComputePool(Runtime.getRuntime().availableProcessors());
                Device cpu = Devices.open("cpu");
                Device gpu = Devices.open("cuda");
                Whisper onCpu = new Whisper(files, cpu, Precision.FLOAT);
                Whisper onGpu = new Whisper(files, gpu, Precision.FLOAT)) {
            Listener reference = onCpu.newListener();
            Listener tested = onGpu.newListener();
            CorpusScore score = new CorpusScore(Normaliser.forLanguage("en", Map.of()));
            for (Clip clip : Clip.all()) {
                float[] samples = clip.samples();
                Heard expected = pool.call(Urgency.NORMAL, () -> false, () -> reference.hear(samples, ""));
                Heard heard = pool.call(Urgency.NORMAL, () -> false, () -> tested.hear(samples, ""));
                assertThat(heard.language()).as(clip.file()).isEqualTo(expected.language());
                score.add(expected.text(), heard.text());
            }
            System.out.println("The GPU against the CPU: " + score.errors());
            assertThat(score.wer()).isLessThanOrEqualTo(MAX_DISAGREEMENT);
            assertThat(onGpu.graphReplays()).isPositive();
        }
    }

    @Test
    void theGpuTimesWordsAsTheCpuDoes() {
        Devices.whyNoCuda().ifPresent(reason -> abort(reason));
        ModelFiles files = ModelStore.fromEnvironment().open("openai/whisper-tiny");
        Guidance guidance = new Guidance(List.of(), "", 0, false, true);
        try (ComputePool pool = new ComputePool(Runtime.getRuntime().availableProcessors());
                Device cpu = Devices.open("cpu");
                Device gpu = Devices.open("cuda");
                Whisper onCpu = new Whisper(files, cpu, Precision.FLOAT);
                Whisper onGpu = new Whisper(files, gpu, Precision.FLOAT)) {
            Listener reference = onCpu.newListener();
            Listener tested = onGpu.newListener();
            int words = 0;
            int alike = 0;
            for (Clip clip : Clip.all()) {
                float[] samples = clip.samples();
                List<Word> expected =
                        words(pool.call(Urgency.NORMAL, () -> false, () -> reference.hear(samples, guidance)));
                List<Word> heard = words(pool.call(Urgency.NORMAL, () -> false, () -> tested.hear(samples, guidance)));
                for (Word word : expected) {
                    words++;
                    alike += heard.stream().anyMatch(other -> isAlike(word, other)) ? 1 : 0;
                }
            }
            System.out.println("Words with the CPU's text and times: " + alike + " of " + words);
            assertThat(words).isGreaterThan(250);
            assertThat((double) alike / words).isGreaterThanOrEqualTo(0.9);
        }
    }

    private static List<Word> words(Passage passage) {
        return passage.segments().stream()
                .flatMap(segment -> segment.words().stream())
                .toList();
    }

    private static boolean isAlike(Word a, Word b) {
        return a.text().equals(b.text())
                && Math.abs(a.startMs() - b.startMs()) <= 60
                && Math.abs(a.endMs() - b.endMs()) <= 60;
    }
}
