package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Stages;
import dev.antiphon.gateway.turn.VoiceCatalogue;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Lists the voices. OpenAI has no such list, so it has the shape of its others. */
@Controller
final class VoicesController {
    private final Stages stages;

    VoicesController(Stages stages) {
        this.stages = stages;
    }

    @GetMapping("/v1/audio/voices")
    void list(HttpServletResponse response) throws IOException {
        VoiceCatalogue catalogue = stages.voices();
        if (catalogue.voices().isEmpty()) {
            throw new ApiException(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "stage_unavailable",
                    null,
                    "no talker is up, so the voices are not known");
        }
        ObjectNode body = Json.object().put("object", "list");
        ArrayNode data = body.putArray("data");
        for (VoiceCatalogue.Voice voice : catalogue.voices()) {
            ObjectNode entry = data.addObject()
                    .put("id", voice.name())
                    .put("object", "audio.voice")
                    .put("name", voice.name())
                    .put("language", voice.language())
                    .put("quality", voice.quality().isEmpty() ? null : voice.quality())
                    .put("sample_rate", voice.sampleRate());
            voice.speakers().forEach(entry.putArray("speakers")::add);
        }
        // The name under which front ends for other speech servers look for it.
        body.set("voices", data);
        body.put("default", catalogue.resolve(null).orElse(null));
        catalogue.otherNames().forEach(body.putObject("aliases")::put);
        Json.write(body, response);
    }
}
