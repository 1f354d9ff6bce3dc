package dev.antiphon.asr.whisper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.antiphon.asr.Clip;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Urgency;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.text.CorpusScore;
import dev.antiphon.text.Normaliser;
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
}
