package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.AudioEncoding;
import dev.antiphon.gateway.api.Limits;
import dev.antiphon.testing.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;

@Timeout(180)
@ExtendWith(Rig.Shared.class)
class OpenApiTest {
    private final Rig rig;
    private final JsonNode document;

    OpenApiTest(Rig rig) throws Exception {
        this.rig = rig;
        document = json(rig.client.get("/openapi.json"));
    }

    @Test
    void itsPathsAreTheGatewaysRoutes() {
        // Actuator maps its probes in its own way. The next test calls one.
        List<String> routes = new ArrayList<>(List.of("GET /actuator/health/*"));
        RequestMappingHandlerMapping controllers = rig.client
                .bean(DispatcherServlet.class)
                .getWebApplicationContext()
                .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class);
        for (var mapping : controllers.getHandlerMethods().keySet()) {
            for (String path : mapping.getPatternValues()) {
                mapping.getMethodsCondition().getMethods().forEach(method -> routes.add(method + " " + path));
            }
        }

        assertThat(withoutNames(operations())).containsExactlyInAnyOrderElementsOf(withoutNames(routes));
    }

    @Test
    void itIsValidAndItsExamplesGetTheRepliesThatItDescribes(@TempDir Path folder) throws Exception {
        Process check = new ProcessBuilder(
                        Fixtures.python().toString(),
                        Fixtures.root().resolve("scripts/checks/openapi.py").toString(),
                        "http://" + rig.client.address(),
                        Files.write(folder.resolve("question.wav"), Client.recording())
                                .toString())
                .redirectErrorStream(true)
                .start();
        String printed = new String(check.getInputStream().readAllBytes(), UTF_8);

        assertThat(check.waitFor()).as(printed).isZero();
        assertThat(printed.lines()).containsExactlyElementsOf(operations());
    }

    @Test
    void itStatesTheFormatsAndLimitsOfTheCode() {
        JsonNode speech = document.requiredAt("/components/schemas/SpeechRequest/properties");
        assertThat(speech.requiredAt("/response_format/enum").valueStream().map(JsonNode::stringValue))
                .containsExactlyElementsOf(AudioEncoding.ids());
        assertThat(speech.requiredAt("/input/maxLength").intValue()).isEqualTo(Limits.SPEECH_CHARACTERS);
        assertThat(document.requiredAt("/paths/~1v1~1audio~1speech/post/responses/200/content")
                        .propertyNames())
                .containsAll(Arrays.stream(AudioEncoding.values())
                        .map(AudioEncoding::contentType)
                        .toList());
        assertThat(document.requiredAt("/components/schemas/TranscriptionRequest/properties/file/description")
                        .stringValue())
                .contains((Limits.UPLOAD_BYTES >> 30) + " GiB", Limits.UPLOAD_LENGTH.toHours() + " hours");
    }

    private List<String> operations() {
        List<String> operations = new ArrayList<>();
        document.required("paths")
                .forEachEntry((path, methods) -> methods.propertyNames()
                        .forEach(method -> operations.add(method.toUpperCase(Locale.ROOT) + " " + path)));
        return operations;
    }

    private static List<String> withoutNames(List<String> routes) {
        return routes.stream().map(route -> route.replaceAll("\\{[^}]*}", "*")).toList();
    }
}
