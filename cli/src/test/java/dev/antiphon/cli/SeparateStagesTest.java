package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.v1.ScoredTurn;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The broker and each service in a process of its own, with the smallest real models. */
class SeparateStagesTest {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    @TempDir
    Path folder;

    private final List<Child> children = new ArrayList<>();

    @AfterEach
    void stopAll() {
        children.forEach(Child::close);
    }

    @Test
    void aSpokenTurnCrossesSixProcessesAndLosingOneIsTold() throws Exception {
        String kafka = run("kafka").awaitAddress();
        Child thinker = run("thinker", "--kafka", kafka, "--thinker", "HuggingFaceTB/SmolLM2-135M-Instruct");
        Child talker = run("talker", "--kafka", kafka);
        Child codec2wav = run("codec2wav");
        Child asr =
                run("asr-scorer", "--kafka", kafka, "--asr", "openai/whisper-tiny", "--scorer", "openai/whisper-base");
        Child gateway = run(
                "gateway",
                "--kafka",
                kafka,
                "--thinkers",
                thinker.awaitAddress(),
                "--talkers",
                talker.awaitAddress(),
                "--codec2wavs",
                codec2wav.awaitAddress(),
                "--asrs",
                asr.awaitAddress());
        Api api = new Api(URI.create(gateway.awaitAddress()), null);
        awaitHealth(api, true);

        Api.Answer answer = api.ask(api.say("What is the capital of Italy?").wav());
        assertThat(answer.heard()).containsIgnoringCase("capital of Italy");
        assertThat(answer.reply()).contains("Rome");
        try (ScoreFeed feed = api.scores()) {
            ScoredTurn score = feed.find(answer.turnId(), PATIENCE);
            assertThat(score.getTranscript()).containsIgnoringCase("capital of Italy");
            assertThat(score.getScorerModel()).isEqualTo("openai/whisper-base");
        }

        thinker.close();
        awaitHealth(api, false);
        assertThatThrownBy(() -> api.ask("Are you there?")).hasMessageContaining("the thinker is unavailable");
        assertThat(api.transcribe(api.say("Good morning.").wav())).containsIgnoringCase("good morning");
    }

    private Child run(String stage, String... options) throws Exception {
        String[] args = Stream.concat(Stream.of("run", stage, "--port", "0"), Stream.of(options))
                .toArray(String[]::new);
        children.add(Child.antiphon(folder, Map.of(), args));
        return children.getLast();
    }

    private static void awaitHealth(Api api, boolean healthy) throws InterruptedException {
        for (long start = System.nanoTime(); api.isHealthy() != healthy; Thread.sleep(100)) {
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(PATIENCE);
        }
    }
}
