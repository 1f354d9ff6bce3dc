package dev.antiphon.gateway.api;

import dev.antiphon.gateway.conversation.Ids;
import dev.antiphon.gateway.conversation.ReplyOptions;
import dev.antiphon.gateway.conversation.Session;
import dev.antiphon.gateway.turn.VoiceCatalogue;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A session as the protocol shows it, and as a conversation uses it. An update makes a new one. */
final class SessionDocument {
    /** Null switches these off; elsewhere it means that nothing was given. */
    private static final Set<String> NULLABLE = Set.of(
            "turn_detection",
            "transcription",
            "noise_reduction",
            "idle_timeout_ms",
            "tracing",
            "prompt",
            "language",
            "include");

    /** The objects that merge field by field, unless their type changes. */
    private static final Set<String> MERGED = Set.of("audio", "input", "output", "turn_detection", "transcription");

    private static final List<String> OF_A_REPLY =
            List.of("instructions", "output_modalities", "tools", "tool_choice", "max_output_tokens");

    private final ObjectNode tree;
    private final Supplier<VoiceCatalogue> voices;
    private final Session session;

    private SessionDocument(ObjectNode tree, Supplier<VoiceCatalogue> voices) {
        this.tree = tree;
        this.voices = voices;
        session = SessionFields.session(new Fields(tree, "session."), voices.get());
    }

    static SessionDocument fresh(boolean transcription, String model, Instant expiry, Supplier<VoiceCatalogue> voices) {
        ObjectNode tree = Json.object()
                .put("type", transcription ? "transcription" : "realtime")
                .put("id", Ids.next("sess"))
                .put("model", model)
                .put("expires_at", expiry.getEpochSecond());
        tree.put("instructions", "")
                .put("tool_choice", "auto")
                .put("max_output_tokens", "inf")
                .put("truncation", "auto");
        tree.putNull("tracing").putNull("prompt").putNull("include").putArray("tools");
        tree.putArray("output_modalities").add("audio");
        ObjectNode audio = tree.putObject("audio");
        audio.putObject("input")
                .putNull("noise_reduction")
                .putObject("turn_detection")
                .put("type", "server_vad");
        audio.putObject("output")
                .put(
                        "voice",
                        voices.get()
                                .resolve(null)
                                .filter(name -> !name.isEmpty())
                                .orElse("default"))
                .put("speed", 1.0);
        return new SessionDocument(tree, voices);
    }

    /** Throws unless all of the update is valid. */
    SessionDocument updated(Fields update) {
        ObjectNode changes = update.tree();
        // Some clients send back the whole session that they were given.
        changes.remove(List.of("id", "object", "expires_at", "antiphon"));
        ObjectNode merged = merge(tree.deepCopy(), changes);
        Fields extension = update.objectOrEmpty("antiphon");
        if (extension.tree().has("seed")) {
            merged.withObjectProperty("antiphon").put("seed", extension.seed().orElse(null));
        }
        if (extension.tree().has("language")) {
            String language = extension.language();
            merged.withObjectProperty("antiphon").put("language", language.isEmpty() ? null : language);
        }
        extension.ignore("seed", "language", "voices");
        extension.refuseOthers();
        if (Json.bytes(merged).length > 4 * Items.MAX_TEXT) {
            throw ApiException.tooLarge("session", "the session is larger than 1 MiB");
        }
        return new SessionDocument(merged, voices);
    }

    Session session() {
        return session;
    }

    /** By the name that the client gave it. */
    String voice() {
        JsonNode voice = tree.at("/audio/output/voice");
        return (voice.isObject() ? voice.path("id") : voice).asString();
    }

    /** The session's, but for what the response overrides. */
    ReplyOptions replyOptions(Fields response) {
        if (session.reply() == null) {
            throw ApiException.invalid("type", "a transcription session makes no responses");
        }
        ObjectNode changes = response.tree().retain(OF_A_REPLY);
        response.object("audio").ifPresent(audio -> changes.set("audio", audio.tree()));
        response.ignore(OF_A_REPLY.toArray(String[]::new));
        response.ignore(SessionFields.WITHOUT_EFFECT.toArray(String[]::new));
        return SessionFields.reply(new Fields(merge(tree.deepCopy(), changes), "response."), voices.get());
    }

    /** With every default spelled out, and in the shapes that the strictest client can parse. */
    ObjectNode echo() {
        ObjectNode echo = tree.deepCopy();
        ObjectNode input = echo.withObject("/audio/input");
        input.set("format", SessionFields.write(session.input()));
        input.set("turn_detection", session.turnTaking() == null ? null : SessionFields.write(session.turnTaking()));
        JsonNode given = input.path("transcription");
        input.putNull("transcription");
        if (session.recognition().reported()) {
            input.putObject("transcription")
                    .put("model", given.path("model").stringValue("whisper-1"))
                    .put("language", given.path("language").stringValue(null))
                    .put("prompt", given.path("prompt").stringValue(null));
        }
        if (session.reply() == null) {
            echo.retain("type", "id", "expires_at", "audio", "include")
                    .withObject("/audio")
                    .remove("output");
            return echo.put("object", "realtime.transcription_session");
        }
        echo.withObject("/audio/output")
                .put("voice", voice())
                .set("format", SessionFields.write(session.reply().format()));
        if (echo.path("tool_choice").isObject()) {
            echo.put("tool_choice", "required");
        }
        echo.putArray("output_modalities").add(session.reply().voicing() == null ? "text" : "audio");
        ObjectNode extension =
                echo.putObject("antiphon").put("seed", session.reply().seed());
        extension.put("language", tree.at("/antiphon/language").stringValue(null));
        voices.get().names().forEach(extension.putArray("voices")::add);
        return echo.put("object", "realtime.session");
    }

    private static ObjectNode merge(ObjectNode into, JsonNode changes) {
        changes.forEachEntry((name, value) -> {
            if (MERGED.contains(name)
                    && value.isObject()
                    && into.get(name) instanceof ObjectNode old
                    && (!value.hasNonNull("type") || value.get("type").equals(old.get("type")))) {
                merge(old, value);
            } else if (!value.isNull() || NULLABLE.contains(name)) {
                into.set(name, value);
            }
        });
        return into;
    }
}
