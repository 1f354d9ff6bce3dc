package dev.antiphon.gateway.api;

import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.stage.Service;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The models that the stages run. */
@Controller
final class ModelsController {
    /** OpenAI's names stand for the model of the stage that does their job. The first that fits counts. */
    private static final List<Map.Entry<Pattern, Service>> OPENAI_NAMES = List.of(
            Map.entry(Pattern.compile("whisper-1|gpt-.*-transcribe.*"), Service.ASR_SCORER),
            Map.entry(Pattern.compile("tts-1.*|gpt-.*-tts.*"), Service.TALKER),
            Map.entry(Pattern.compile("(chat)?gpt-.*|o\\d.*"), Service.THINKER));

    private final GrpcStages stages;
    private final long created = Instant.now().getEpochSecond();

    ModelsController(GrpcStages stages) {
        this.stages = stages;
    }

    @GetMapping("/v1/models")
    void list(HttpServletResponse response) throws IOException {
        ObjectNode body = Json.object().put("object", "list");
        ArrayNode data = body.putArray("data");
        running().forEach((stage, model) -> data.add(describe(model, stage, model)));
        Json.write(body, response);
    }

    /** An id has slashes, which clients send plain or encoded. */
    @GetMapping("/v1/models/{*path}")
    void retrieve(@PathVariable("path") String path, HttpServletResponse response) throws IOException {
        if (path.length() <= 1) {
            list(response);
            return;
        }
        String id = path.substring(1);
        Map<Service, String> running = running();
        Service stage = running.keySet().stream()
                .filter(each -> id.equals(running.get(each)))
                .findFirst()
                .or(() -> OPENAI_NAMES.stream()
                        .filter(name -> name.getKey().matcher(id).matches())
                        .findFirst()
                        .map(Map.Entry::getValue))
                .orElse(null);
        String model = running.get(stage);
        if (stage == null || model == null) {
            throw new ApiException(
                    HttpStatus.NOT_FOUND,
                    "model_not_found",
                    "model",
                    "there is no model '" + id + "'; those running are " + running.values());
        }
        Json.write(describe(id, stage, model), response);
    }

    /** The thinker's is first, since many clients chat with the first that is listed. */
    private Map<Service, String> running() {
        Map<Service, String> models = new LinkedHashMap<>();
        for (Service service : List.of(Service.THINKER, Service.ASR_SCORER, Service.TALKER)) {
            stages.replicas().stream()
                    .filter(stage -> stage.service() == service)
                    .forEach(stage -> stage.model().ifPresent(model -> models.put(service, model)));
        }
        return models;
    }

    private ObjectNode describe(String id, Service stage, String model) {
        ObjectNode json = Json.object()
                .put("id", id)
                .put("object", "model")
                .put("created", created)
                .put("owned_by", "antiphon");
        json.putObject("antiphon").put("stage", stage.label()).put("model", model);
        return json;
    }
}
