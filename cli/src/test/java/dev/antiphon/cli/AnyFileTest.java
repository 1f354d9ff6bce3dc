package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.Recorder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Files as people really save them, through the default models. */
class AnyFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void theSameClipInEachFormatGivesTheSameWords(Recorder recorder) throws Exception {
        Path clip = recorder.save(Fixtures.data("speech/LJ001-0002.wav"), folder);

        String heard = SharedServer.api().transcribe(Files.readAllBytes(clip));

        assertThat(heard.toLowerCase(Locale.ROOT).replaceAll("[^a-z ]", "")).isEqualTo("in being comparatively modern");
    }

    @Test
    void aLongTextFromWindowsIsSpokenAsTheCleanOneIs() throws Exception {
        // Spaces fill the first request, so that there is little to speak.
        String first = "The café is open." + " ".repeat(4_000) + "\n\n";
        String second = " ".repeat(100) + "It shuts at noon.";
        Child say = Child.antiphon(
                folder, Map.of(), "say", "-", "-o", "said.pcm", "--seed", "1", "--json", "--url", SharedServer.url());
        say.process
                .getOutputStream()
                .write(("\uFEFF" + first + second).replace("\n", "\r\n").getBytes(UTF_16LE));
        JsonNode result = Json.MAPPER.readTree(say.finish().output());

        byte[] start = SharedServer.api().say(first, Map.of("seed", 1)).pcm();
        byte[] end = SharedServer.api().say(second, Map.of("seed", 1)).pcm();
        assertThat(result.required("turn_ids")).hasSize(2);
        assertThat(Files.readAllBytes(folder.resolve("said.pcm")))
                .hasSize(start.length + end.length)
                .startsWith(start)
                .endsWith(end);
    }

    @Test
    void aPhonesRecordingGetsItsAnswerInTheFormatThatTheNameImplies() throws Exception {
        Path spoken = Files.write(
                folder.resolve("spoken.wav"),
                SharedServer.api().say("What is the capital of France?").wav());
        String question = Recorder.M4A.save(spoken, folder).toString();

        String printed = Child.antiphon(folder, Map.of(), "ask", question, "-o", "a.flac", "--url", SharedServer.url())
                .finish()
                .output();

        assertThat(printed).containsIgnoringCase("capital of France").contains("Paris");
        assertThat(Files.readString(folder.resolve("a.flac"), ISO_8859_1)).startsWith("fLaC");
    }
}
