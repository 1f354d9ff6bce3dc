package dev.antiphon.gateway.api;

import dev.antiphon.gateway.conversation.ReplyOptions;
import dev.antiphon.gateway.conversation.Session;
import dev.antiphon.gateway.listening.AudioFormat;
import dev.antiphon.gateway.listening.TurnDetection;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.VoiceCatalogue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checks a session's fields and reads what they mean. */
final class SessionFields {
    /** Hints to OpenAI's own models and services, which clients send as a matter of course. */
    static final List<String> WITHOUT_EFFECT =
            List.of("tracing", "truncation", "include", "reasoning", "parallel_tool_calls", "temperature");

    private static final List<String> FORMATS =
            Stream.of(AudioFormat.values()).map(SessionFields::type).toList();
    private static final int MAX_WAIT_MS = 600_000;

    private SessionFields() {}

    static Session session(Fields session, VoiceCatalogue voices) {
        boolean transcription = session.requiredChoice("type", List.of("realtime", "transcription"))
                .equals("transcription");
        ReplyOptions reply = reply(session, voices);
        Fields audio = session.objectOrEmpty("audio");
        Fields input = audio.objectOrEmpty("input");
        Fields words = input.objectOrEmpty("transcription");
        words.string("model");
        Session.Recognition recognition = new Session.Recognition(
                transcription || input.node("transcription").isPresent(),
                words.language(),
                words.string("prompt", Items.MAX_TEXT).orElse(""));
        Session read = new Session(
                format(input),
                recognition,
                input.object("turn_detection").map(SessionFields::turnTaking).orElse(null),
                transcription ? null : reply);
        input.object("noise_reduction")
                .ifPresent(reduction -> reduction.choice("type", List.of("near_field", "far_field")));
        input.refuseOthers();
        audio.ignore("output");
        audio.refuseOthers();
        session.string("model");
        session.ignore("id", "expires_at");
        session.ignore(WITHOUT_EFFECT.toArray(String[]::new));
        session.refuseOthers();
        return read;
    }

    static ReplyOptions reply(Fields fields, VoiceCatalogue voices) {
        List<String> modalities = fields.strings("output_modalities").orElse(List.of());
        if (modalities.size() != 1 || !List.of("audio", "text").containsAll(modalities)) {
            throw ApiException.invalid(
                    fields.param("output_modalities"),
                    "'" + fields.param("output_modalities")
                            + "' must be [\"audio\"], which includes a transcript, or [\"text\"]");
        }
        Fields output = fields.objectOrEmpty("audio").objectOrEmpty("output");
        Fields extension = fields.objectOrEmpty("antiphon");
        Long seed = extension.seed().orElse(null);
        Task.Voicing voicing = new Task.Voicing(
                        voice(output, voices), output.number("speed", 0.25, 1.5).orElse(null), seed, true)
                .in(extension.language());
        AudioFormat format = format(output);
        output.refuseOthers();
        boolean unlimited = fields.node("max_output_tokens")
                .filter(limit -> limit.isString() && limit.stringValue().equals("inf"))
                .isPresent();
        return new ReplyOptions(
                fields.string("instructions", Items.MAX_TEXT).orElse(""),
                tools(fields),
                unlimited ? null : fields.integer("max_output_tokens", 1, 4096).orElse(null),
                seed,
                modalities.contains("audio") ? voicing : null,
                format);
    }

    static ObjectNode write(AudioFormat format) {
        ObjectNode json = Json.object().put("type", type(format));
        return format == AudioFormat.PCM ? json.put("rate", format.sampleRate()) : json;
    }

    static ObjectNode write(Session.TurnTaking turns) {
        ObjectNode json = switch (turns.detection()) {
            case TurnDetection.ServerVad vad ->
                Json.object()
                        .put("type", "server_vad")
                        .put("threshold", vad.threshold())
                        .put("prefix_padding_ms", vad.prefixPaddingMs())
                        .put("silence_duration_ms", vad.silenceDurationMs())
                        .put(
                                "idle_timeout_ms",
                                turns.idleTimeoutMs() == 0 ? null : Integer.valueOf(turns.idleTimeoutMs()));
            case TurnDetection.SemanticVad vad ->
                Json.object()
                        .put("type", "semantic_vad")
                        .put("eagerness", vad.eagerness().name().toLowerCase(Locale.ROOT));
        };
        return json.put("create_response", turns.createResponse()).put("interrupt_response", turns.interruptResponse());
    }

    /** One name for each voice, and null for the default, so that another name for the same voice is no change. */
    private static @Nullable String voice(Fields output, VoiceCatalogue voices) {
        String asked = Voices.read(output);
        Optional<String> voice = voices.resolve(asked);
        if (voice.equals(voices.resolve(null)) && (voice.isPresent() || "default".equals(asked))) {
            return null;
        }
        return voice.orElseThrow(() -> ApiException.unsupported(output.param("voice"), voices.refusal(asked)));
    }

    private static String type(AudioFormat format) {
        return "audio/" + format.name().toLowerCase(Locale.ROOT);
    }

    private static AudioFormat format(Fields side) {
        Fields fields = side.objectOrEmpty("format");
        String type = fields.choice("type", FORMATS).orElse("audio/pcm");
        AudioFormat format = Stream.of(AudioFormat.values())
                .filter(known -> type(known).equals(type))
                .findFirst()
                .orElseThrow();
        if (fields.integer("rate", 0, Integer.MAX_VALUE)
                .filter(rate -> rate != format.sampleRate())
                .isPresent()) {
            throw ApiException.invalid(
                    fields.param("rate"), "the rate of " + type + " is always " + format.sampleRate());
        }
        return format;
    }

    private static Session.TurnTaking turnTaking(Fields fields) {
        TurnDetection.ServerVad usual = TurnDetection.ServerVad.DEFAULT;
        TurnDetection detection;
        if (fields.choice("type", List.of("server_vad", "semantic_vad"))
                .orElse("server_vad")
                .equals("server_vad")) {
            detection = new TurnDetection.ServerVad(
                    fields.number("threshold", 0, 1).orElse(usual.threshold()),
                    fields.integer("prefix_padding_ms", 0, 10_000)
                            .map(Long::intValue)
                            .orElse(usual.prefixPaddingMs()),
                    fields.integer("silence_duration_ms", 0, 10_000)
                            .map(Long::intValue)
                            .orElse(usual.silenceDurationMs()));
        } else {
            String eagerness = fields.choice("eagerness", List.of("low", "medium", "high", "auto"))
                    .filter(given -> !given.equals("auto"))
                    .orElse("medium");
            detection =
                    new TurnDetection.SemanticVad(TurnDetection.Eagerness.valueOf(eagerness.toUpperCase(Locale.ROOT)));
        }
        return new Session.TurnTaking(
                detection,
                isOn(fields, "create_response"),
                isOn(fields, "interrupt_response"),
                fields.integer("idle_timeout_ms", 100, MAX_WAIT_MS).orElse(0L).intValue());
    }

    private static boolean isOn(Fields fields, String name) {
        return fields.node(name).isEmpty() || fields.flag(name);
    }

    private static Task.Tools tools(Fields fields) {
        List<Task.Tool> tools =
                ToolFields.listed(fields).stream().map(SessionFields::tool).toList();
        if (fields.node("tool_choice").filter(JsonNode::isObject).isPresent()) {
            return new Task.Tools(tools, true, ToolFields.chosenName(fields.requiredObject("tool_choice"), tools));
        }
        String choice = fields.requiredChoice("tool_choice", List.of("auto", "none", "required"));
        return choice.equals("none") || tools.isEmpty()
                ? Task.Tools.NONE
                : new Task.Tools(tools, choice.equals("required"), "");
    }

    private static Task.Tool tool(Fields tool) {
        tool.choice("type", List.of("function"));
        return ToolFields.function(tool);
    }
}
