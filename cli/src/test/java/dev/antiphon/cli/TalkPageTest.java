package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Wav;
import dev.antiphon.testing.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the talk page's own tests, which are in {@code scripts/page}. */
class TalkPageTest {
    /** A socket's subprotocol could not hold it. */
    private static final String KEY = "open/sesame==";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"audio.test.js", "conversation.test.js"})
    void itsLogicHoldsWithoutABrowser(String script) throws Exception {
        assertPasses(script);
    }

    @Test
    void itHoldsAConversationInChromium() throws Exception {
        Fixtures.chromium();
        String question = questionAmidSilence().toString();
        try (Child server = Child.antiphon(folder, Map.of(), "serve", "--port", "0", "--api-key", KEY)) {
            assertPasses("in-browser.js", server.awaitAddress(), KEY, question);
        }
    }

    /** Chromium starts the file before the page is listening, and at its end repeats the last block as a hum. */
    private Path questionAmidSilence() throws Exception {
        Audio question = Wav.read(Files.readAllBytes(Fixtures.data("questions/Bear-or-shark-trim.wav")));
        int silence = 2 * question.sampleRate();
        float[] samples = new float[silence + question.samples().length + silence];
        System.arraycopy(question.samples(), 0, samples, silence, question.samples().length);
        return Files.write(folder.resolve("question.wav"), Wav.write(new Audio(samples, question.sampleRate())));
    }

    private void assertPasses(String script, String... args) throws Exception {
        List<String> command = new ArrayList<>(List.of(Fixtures.node().toString(), "--test-reporter=tap", script));
        command.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(Fixtures.root().resolve("scripts/page").toFile());

        Child.Result result = new Child(builder, folder).finish();

        assertThat(result.status()).as("%s%s", result.out(), result.err()).isZero();
        assertThat(result.out()).containsPattern("# pass [1-9]");
    }
}
