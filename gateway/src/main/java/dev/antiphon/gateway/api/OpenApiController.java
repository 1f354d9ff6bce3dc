package dev.antiphon.gateway.api;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Controller;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.GetMapping;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Serves the OpenAPI document, which is joined from its parts when it is first asked for. */
@Controller
final class OpenApiController {
    static final String PATH = "/openapi.json";

    private static final List<String> PARTS = List.of(
            "common", "chat", "summary", "decisions", "speech", "transcription", "models", "realtime", "operations");

    private final Supplier<ObjectNode> document = SingletonSupplier.of(OpenApiController::join);

    @GetMapping(PATH)
    void describe(HttpServletResponse response) throws IOException {
        Json.write(document.get(), response);
    }

    private static ObjectNode join() {
        ObjectNode document = Json.object();
        for (String part : PARTS) {
            var file = new ClassPathResource("/openapi/" + part + ".yaml", OpenApiController.class.getClassLoader());
            try (InputStream yaml = file.getInputStream()) {
                Object content = new Yaml(new SafeConstructor(new LoaderOptions())).load(yaml);
                merge(JsonMapper.shared().valueToTree(content), document);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return document;
    }

    private static void merge(ObjectNode part, ObjectNode into) {
        part.forEachEntry((name, value) -> {
            if (value instanceof ObjectNode object) {
                merge(object, into.withObjectProperty(name));
            } else {
                into.set(name, value);
            }
        });
    }
}
