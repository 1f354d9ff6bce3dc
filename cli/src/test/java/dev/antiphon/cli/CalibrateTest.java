package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.cli.Child.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** {@code calibrate} and {@code gate} against the shared server. */
class CalibrateTest {
    @TempDir
    Path folder;

    private Path sentences;
    private Path thresholds;

    @BeforeEach
    void writeSentences() throws IOException {
        sentences = Files.writeString(folder.resolve("lines.txt"), "The door is open.\nWe like the blue house.\n");
        thresholds = folder.resolve("thresholds.json");
    }

    @Test
    void aCalibrationKilledInItsThirdRepeatResumesThere() throws Exception {
        String[] command = calibrate("--repeats", "3", "--any-hardware", "--json");
        try (Child first = Child.antiphon(folder, Map.of(), command)) {
            awaitRepeat(first, 3);
            // Stopped, it holds its folder for as long as the second command takes.
            Process stop = new ProcessBuilder("sh", "-c", "kill -STOP " + first.process.pid()).start();
            assertThat(stop.waitFor()).isZero();
            UsageTest.run(command).assertOneLineFailure(2, "another command is writing to");
            assertThat(first.process.destroyForcibly().waitFor()).isEqualTo(128 + 9);
        }
        assertThat(repeat(3).resolve("counted.json")).doesNotExist();
        assertThat(thresholds).doesNotExist();
        List<String> done = List.of(resultOf(1), resultOf(2));

        Result resumed = UsageTest.run(command);

        JsonNode stage = Json.MAPPER.readTree(resumed.output()).path("stages").path(0);
        assertThat(stage.path("metrics").path("wer").path("values")).hasSize(3);
        assertThat(resumed.err()).contains("1 of 3, tts: already done", "2 of 3, tts: already done", "3 of 3, tts\n");
        assertThat(List.of(resultOf(1), resultOf(2))).isEqualTo(done).doesNotContain(resultOf(3));
        assertThat(gate().output()).contains("The gate passed");
    }

    @Test
    void graphReplayOnACpuFailsAndIsNamed() throws IOException {
        Result result = UsageTest.run(calibrate("--require", "graph_replay"));

        assertThat(result.status()).isOne();
        assertThat(result.err()).contains("missing evidence talker.graph_replay");
        assertThat(Files.readString(folder.resolve("out/report.md"))).contains("missing evidence talker.graph_replay");
        assertThat(thresholds).doesNotExist();
    }

    @Test
    void aCustomThresholdIsStoredAsGivenAndAMissIsToldFromAMismatch() throws IOException {
        Path answers = Files.writeString(folder.resolve("answers.yaml"), "default: apply\ntts.wer: 0.03\nrtf: 0\n");

        UsageTest.run(calibrate("--repeats", "1", "--policy", "smart", "--answers", answers.toString()))
                .output();

        assertThat(Files.readString(thresholds)).contains("\"wer\" : 0.03,").doesNotContain(folder.toString());

        // No speech takes no time, and a talker has no prefix cache.
        Result missed = gate("--require", "talker.prefix_cache");
        assertThat(missed.status()).as(missed.err()).isOne();
        assertThat(missed.err()).contains("tts.rtf", "missing evidence talker.prefix_cache");
        assertThat(Files.readString(folder.resolve("gate/junit.xml"))).contains("name=\"rtf\"><failure");

        Files.writeString(sentences, "The door is shut.\n");
        gate().assertOneLineFailure(2, "the data's SHA-256");
    }

    private String[] calibrate(String... flags) {
        Stream<String> usual = Stream.of("--preset", "tts", "--data", sentences.toString());
        return command("calibrate", "out", Stream.concat(usual, Stream.of(flags)));
    }

    private Result gate(String... flags) {
        return UsageTest.run(command("gate", "gate", Stream.of(flags)));
    }

    private String[] command(String name, String out, Stream<String> flags) {
        Stream<Object> usual =
                Stream.of(name, "--url", SharedServer.url(), "--thresholds", thresholds, "--out", folder.resolve(out));
        return Stream.concat(usual.map(Object::toString), flags).toArray(String[]::new);
    }

    private Path repeat(int number) {
        return folder.resolve("out/repeat-" + number + "/tts");
    }

    /** It has the time at which the run began, so no two are alike. */
    private String resultOf(int repeat) throws IOException {
        return Files.readString(repeat(repeat).resolve("result.json"));
    }

    private void awaitRepeat(Child calibration, int number) throws IOException, InterruptedException {
        while (!Files.exists(repeat(number))) {
            if (!calibration.process.isAlive()) {
                throw new AssertionError("it ended before repeat " + number + ": " + calibration.finish());
            }
            Thread.sleep(5);
        }
    }
}
