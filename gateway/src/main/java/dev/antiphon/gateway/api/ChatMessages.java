package dev.antiphon.gateway.api;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.gateway.turn.Task.Message;
import dev.antiphon.gateway.turn.Task.Part;
import dev.antiphon.gateway.turn.Task.Recording;
import dev.antiphon.gateway.turn.Task.Words;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import tools.jackson.databind.JsonNode;

/** Reads the messages of one request, within the limits for all of them together. */
final class ChatMessages {
    private static final int MAX_CHARACTERS = 1_000_000;
    private static final int MAX_RECORDINGS = 64;
    private static final long MAX_PCM_BYTES =
            Limits.RECORDING_LENGTH.toSeconds() * Recording.SAMPLE_RATE * Pcm16.SAMPLE_BYTES;

    private final Recordings recordings;
    private final RequestMemory memory;
    private long characters;
    private int recordingCount;
    private long pcmBytes;

    ChatMessages(Recordings recordings, RequestMemory memory) {
        this.recordings = recordings;
        this.memory = memory;
    }

    List<Message> parse(List<Fields> messages) {
        return messages.stream().map(this::message).toList();
    }

    private Message message(Fields message) {
        String role = message.choice("role", List.of("system", "developer", "user", "assistant"))
                .orElseThrow(() -> ApiException.missing(message.param("role")));
        List<Part> parts = content(message, role);
        message.ignore("name", "refusal", "annotations", "audio", "parsed");
        message.refuseOthers();
        return new Message(role.equals("developer") ? "system" : role, parts);
    }

    private List<Part> content(Fields message, String role) {
        Optional<JsonNode> content = message.node("content");
        if (content.isEmpty()) {
            return List.of(words(earlierSpeech(message)));
        }
        if (!content.get().isArray()) {
            return List.of(words(message.requiredString("content")));
        }
        return message.objects("content").stream().map(part -> part(part, role)).toList();
    }

    /** A spoken reply that a client puts back into the history as it got it. */
    private static String earlierSpeech(Fields message) {
        Fields audio = message.object("audio").orElseThrow(() -> ApiException.missing(message.param("content")));
        return audio.string("transcript")
                .orElseThrow(() -> ApiException.unsupported(
                        audio.param("id"),
                        "earlier replies are not kept; send the reply's transcript as the message's content"));
    }

    private Part part(Fields part, String role) {
        String type = part.choice("type", role.equals("user") ? List.of("text", "input_audio") : List.of("text"))
                .orElseThrow(() -> ApiException.missing(part.param("type")));
        if (type.equals("text")) {
            return words(part.requiredString("text"));
        }
        return recording(part.object("input_audio").orElseThrow(() -> ApiException.missing(part.param("input_audio"))));
    }

    private Words words(String text) {
        characters += text.length();
        if (characters > MAX_CHARACTERS) {
            throw ApiException.tooLarge("messages", "the messages hold more than " + MAX_CHARACTERS + " characters");
        }
        return new Words(text);
    }

    private Recording recording(Fields audio) {
        if (++recordingCount > MAX_RECORDINGS) {
            throw ApiException.tooLarge("messages", "the messages hold more than " + MAX_RECORDINGS + " recordings");
        }
        boolean raw = audio.choice("format", Recordings.FORMATS).orElse("wav").equals("pcm16");
        OptionalInt rawRate = raw ? OptionalInt.of(Recordings.DEFAULT_RAW_RATE) : OptionalInt.empty();
        Recording recording =
                recordings.read(new Recordings.Upload(audio.param("data"), audio.base64("data"), rawRate), "", memory);
        pcmBytes += recording.pcm().length;
        if (pcmBytes > MAX_PCM_BYTES) {
            throw Recordings.tooLong("messages");
        }
        return recording;
    }
}
