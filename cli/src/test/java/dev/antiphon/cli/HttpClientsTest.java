package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Real clients, unmodified, use the HTTP routes of a {@code serve} with the default models. */
class HttpClientsTest {
    /** Each client has this spoken, has the speech transcribed, and puts it to the thinker. */
    private static final String QUESTION = "capital of France";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"openai_client.py", "openai_client.js"})
    @Execution(CONCURRENT)
    void anOfficialClientUsesEveryRoute(String script) throws Exception {
        assertEveryRouteWorked(Scripts.report(folder, "checks/http/" + script));
    }

    @Test
    @Execution(CONCURRENT)
    void theOfficialJavaClientUsesEveryRoute() throws Exception {
        try (OpenAiJavaCheck check = new OpenAiJavaCheck(SharedServer.url(), folder)) {
            assertEveryRouteWorked(check.report());
        }
    }

    @Test
    @Execution(CONCURRENT)
    void theOfficialClientRoutesASpokenAndAWrittenMessage() throws Exception {
        JsonNode report = Scripts.report(folder, "checks/http/openai_decisions.py");

        assertThat(report.requiredAt("/spoken/antiphon/heard").stringValue()).containsIgnoringCase("password");
        assertThat(report.requiredAt("/spoken/answers/0/choice").stringValue()).isEqualTo("account");
        JsonNode written = report.required("written");
        assertThat(written.requiredAt("/answers/0/choice").stringValue()).isEqualTo("shipping");
        assertThat(written.required("answers").findValuesAsString("type"))
                .containsExactly("choice", "predicate", "score");
        assertThat(written.requiredAt("/answers/1/antiphon/label_mass").doubleValue())
                .isGreaterThan(0.5);
        assertThat(written.requiredAt("/usage/output_tokens").intValue()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"pipecat_services.py, 1, 1", "livekit_services.py, 2, 2", "livekit_services.js, 1, 2"})
    // Not beside another client: LiveKit complains when its detector falls behind.
    void aFrameworkSpeaksAndHearsItself(String script, int speeches, int transcripts) throws Exception {
        JsonNode report = Scripts.report(folder, "checks/http/" + script);

        assertThat(report.required("errors")).isEmpty();
        assertThat(report.required("seconds").valueStream().map(JsonNode::doubleValue))
                .hasSize(speeches)
                .allSatisfy(seconds -> assertThat(seconds).isBetween(1.0, 4.0));
        assertThat(report.required("heard").valueStream().map(JsonNode::stringValue))
                .hasSize(transcripts)
                .allSatisfy(heard -> assertThat(heard).containsIgnoringCase(QUESTION));
    }

    private static void assertEveryRouteWorked(JsonNode report) {
        assertThat(report.required("retrieved")).isEqualTo(report.requiredAt("/models/0"));

        String heard = text(report, "heard");
        assertThat(heard).containsIgnoringCase(QUESTION);
        assertThat(text(report, "language")).isEqualTo("english");
        assertThat(report.required("word_starts")
                        .valueStream()
                        .map(JsonNode::doubleValue)
                        .toList())
                .hasSameSizeAs(heard.strip().split(" ", -1))
                .isSorted();
        assertThat(text(report, "heard_when_done"))
                .containsIgnoringCase(QUESTION)
                .isEqualTo(text(report, "heard_in_deltas"));
        assertThat(text(report, "subtitles")).startsWith("1\n00:00:0").containsIgnoringCase("France");

        assertThat(text(report, "spoken_reply")).contains("Paris");
        assertThat(report.required("spoken_bytes").intValue()).isEven().isGreaterThan(48_000);
        // Only the spoken reply, which was cited by its id, names the city.
        assertThat(text(report, "written_reply"))
                .contains("Paris")
                .isEqualTo(text(report, "written_in_deltas"))
                .isEqualTo(text(report, "written_in_tokens"));
        assertThat(report.required("completion_tokens").intValue()).isBetween(2, 12);

        assertThat(text(report, "refused_param")).isEqualTo("voice");
        assertThat(text(report, "refused_code")).isEqualTo("unknown_voice");
    }

    private static String text(JsonNode report, String name) {
        return report.required(name).stringValue();
    }
}
