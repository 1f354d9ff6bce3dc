package dev.antiphon.cli;

import static dev.antiphon.testing.ScriptedLlm.MODELS;
import static dev.antiphon.testing.ScriptedLlm.answering;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.testing.ScriptedLlm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands make of a thinker that is a URL, before any service starts. */
class RemoteCommandsTest {
    @TempDir
    Path folder;

    @Test
    void doctorAsksTheServerWithTheSettingsOfAFile() throws Exception {
        Settings settings;
        try (ScriptedLlm llm = new ScriptedLlm(0)) {
            settings = Settings.read(Files.writeString(folder.resolve("llm.yaml"), """
                    antiphon.thinker:
                      model: %s/v1/
                      remote: {model: large, api-key: sk-1, context-tokens: 2048}
                    """.formatted(llm.url())));
            llm.on(
                    MODELS,
                    exchange -> answering(
                                    "Bearer sk-1".equals(exchange.headers.get("authorization")) ? 200 : 401,
                                    "{'data': [{'id': 'small'}, {'id': 'large'}]}")
                            .play(exchange));

            assertThat(RemoteThinker.check(settings))
                    .contains(new Check(
                            "thinker",
                            Check.Status.OK,
                            "large, with a context of 2048 tokens, on the server at " + llm.url() + "/v1"));
        }
        Check down = RemoteThinker.check(settings).orElseThrow();
        assertThat(down.status()).isEqualTo(Check.Status.FAIL);
        assertThat(down.detail()).startsWith("cannot reach");
    }

    @Test
    void aStartWaitsOnlyForAServerThatIsLoading() throws Exception {
        try (ScriptedLlm llm = new ScriptedLlm(0)) {
            llm.on(MODELS, exchange -> {
                llm.on(MODELS, answering(200, "{'data': [{'id': 'a'}, {'id': 'b'}]}"));
                answering(503, "{'error': {'message': 'Loading model'}}").play(exchange);
            });
            RemoteThinker thinker = RemoteThinker.of(Settings.read(null).with(Stage.THINKER.modelSetting(), llm.url()))
                    .orElseThrow();

            assertThatThrownBy(thinker::awaitServer).hasMessageEndingWith("--thinker-model: a, b");
        }
    }

    @Test
    void pullNeedsNoServer() throws Exception {
        ScriptedLlm gone = new ScriptedLlm(0);
        gone.close();
        Child pull = Child.antiphon(
                folder,
                Map.of("ANTIPHON_GATEWAY_VAD", "adaptive"),
                "pull",
                "--asr",
                "openai/whisper-tiny",
                "--thinker",
                gone.url());

        assertThat(pull.finish().output()).contains("remote (" + gone.url() + "/v1)", "openai/whisper-tiny");
    }
}
