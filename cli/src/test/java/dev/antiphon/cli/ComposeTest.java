package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The broker and each service in a process of its own, as the compose file starts them, with the smallest real models. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "other systems have one loopback address")
class ComposeTest {
    private static final Map<String, String> VARIABLES = Map.of(
            "ANTIPHON_THINKER_MODEL", "HuggingFaceTB/SmolLM2-135M-Instruct",
            "ANTIPHON_ASR_MODEL", "openai/whisper-tiny",
            "ANTIPHON_ASR_SCORER", "openai/whisper-base",
            // Small models sometimes missay or mishear a word.
            "ANTIPHON_JAVA_OPTS", "-Dantiphon.talker.default-seed=1 -Dantiphon.thinker.default-seed=1");

    @Test
    void aSpokenTurnCrossesSixProcessesAndLosingOneIsTold(@TempDir Path folder) throws Exception {
        try (ComposeProcesses compose = new ComposeProcesses(folder, VARIABLES)) {
            compose.up();
            Api api = new Api(compose.gateway(), null);

            Api.Answer answer = api.ask(api.say("What is the capital of Italy?").wav());
            assertThat(answer.heard()).containsIgnoringCase("capital of Italy");
            assertThat(answer.reply()).contains("Rome");
            // Kafka has a name only among the services. The question was spoken, and so scored, too.
            String scores = "antiphon scores --url http://127.0.0.1:8080 --from-start --count 2";
            JsonNode score = compose.exec("gateway", List.of(scores.split(" ", -1)))
                    .output()
                    .lines()
                    .map(Json.MAPPER::readTree)
                    .filter(line -> line.path("turn_id").asString().equals(answer.turnId()))
                    .findFirst()
                    .orElseThrow();
            assertThat(score.path("transcript").asString()).containsIgnoringCase("capital of Italy");
            assertThat(score.path("scorer_model").asString()).isEqualTo("openai/whisper-base");

            compose.process("thinker").close();
            compose.awaitHealth("gateway", false);
            assertThatThrownBy(() -> api.ask("Are you there?")).hasMessageContaining("the thinker is unavailable");
            assertThat(api.transcribe(api.say("Good morning.").wav())).containsIgnoringCase("good morning");
        }
    }
}
