package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The command, through the whole server with its real model. */
class TranscribeTest {
    @TempDir
    Path folder;

    @Test
    void speechLateInACompressedFileGetsSubtitlesAtItsTime() throws Exception {
        String clip = Fixtures.data("speech/LJ001-0007.wav").toString();
        run("ffmpeg", "-v", "error", "-i", clip, "-af", "adelay=65000", "late.ogg");

        String srt =
                transcribe("late.ogg", "--format", "srt", "--prompt", "We all admire Gutenberg, Mister Gutenberg.");

        assertThat(srt)
                .containsPattern("^1\n00:01:0(4,9|5,[0-2])\\d+ --> .*\n(?i)the earliest book")
                .containsPattern("--> 00:01:1(2,[7-9]|3,[0-4])")
                .contains("\n\n2\n", "Gutenberg");
        try (Stream<Path> left = Files.walk(SharedServer.folder(), 2)) {
            assertThat(left).noneMatch(file -> file.toString().contains("antiphon-upload-"));
        }
    }

    @Test
    void translatesWithTheTimeOfEveryWord() throws Exception {
        run("espeak-ng", "-v", "es", "-w", "es.wav", "Buenos días, quiero una mesa para cuatro personas, por favor.");

        JsonNode reply = Json.MAPPER.readTree(
                transcribe("es.wav", "--translate", "--language", "es", "--format", "verbose_json"));

        assertThat(reply.path("task").asString()).isEqualTo("translate");
        assertThat(reply.path("words").findValuesAsString("word")).contains("people");
        assertThat(reply.at("/segments/0/avg_logprob").asDouble()).isBetween(-1.5, -0.01);
        assertThat(reply.at("/segments/0/compression_ratio").asDouble()).isBetween(0.7, 1.3);
        assertThat(reply.at("/segments/0/no_speech_prob").asDouble()).isStrictlyBetween(0.0, 0.6);
    }

    private String transcribe(String... arguments) throws Exception {
        String[] line = Stream.concat(Stream.of("transcribe", "--url", SharedServer.url()), Stream.of(arguments))
                .toArray(String[]::new);
        return Child.antiphon(folder, Map.of(), line).finish().output();
    }

    private void run(String... command) throws Exception {
        new Child(new ProcessBuilder(command).directory(folder.toFile()), folder)
                .finish()
                .output();
    }
}
