package dev.antiphon.gateway.api;

import dev.antiphon.audio.Pcm16;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.Task.Message;
import dev.antiphon.gateway.turn.Task.Part;
import dev.antiphon.gateway.turn.Task.Recording;
import dev.antiphon.gateway.turn.Task.Words;
import dev.antiphon.gateway.turn.Tenant;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.JsonNode;

/** Reads the messages of one request, within the limits for all of them together. */
final class ChatMessages {
    private static final int MAX_CHARACTERS = 1_000_000;
    private static final int MAX_RECORDINGS = 64;
    private static final long MAX_PCM_BYTES =
            Limits.RECORDING_LENGTH.toSeconds() * Recording.SAMPLE_RATE * Pcm16.SAMPLE_BYTES;

    /** What reading messages needs. */
    record Source(Recordings recordings, Sights sights, SpokenReplies spokenReplies) {
        /** @param field the request's, which holds the messages */
        ChatMessages reader(String field, RequestMemory memory, Tenant tenant) {
            return new ChatMessages(field, this, memory, tenant);
        }
    }

    private final String field;
    private final Recordings recordings;
    private final Sights.Reader sights;
    private final RequestMemory memory;
    private final SpokenReplies.Own spokenReplies;
    private final Set<String> callIds = new HashSet<>();
    private long characters;
    private int recordingCount;
    private long pcmBytes;

    private ChatMessages(String field, Source source, RequestMemory memory, Tenant tenant) {
        this.field = field;
        this.memory = memory;
        spokenReplies = source.spokenReplies().of(tenant);
        recordings = source.recordings();
        sights = source.sights().reader(field, Sights.Allowance.REQUEST, memory);
    }

    /** The time that went into fetching and decoding pictures and video. */
    Duration mediaTime() {
        return sights.time();
    }

    List<Message> parse(List<Fields> messages) {
        return messages.stream().map(this::message).toList();
    }

    private Message message(Fields message) {
        String role = message.requiredChoice("role", List.of("system", "developer", "user", "assistant", "tool"));
        List<Task.ToolCall> calls = role.equals("assistant")
                ? message.optionalObjects("tool_calls").stream().map(this::call).toList()
                : List.of();
        String callId = role.equals("tool") ? answeredCall(message) : "";
        List<Part> parts = content(message, role, !calls.isEmpty());
        message.ignore("name", "refusal", "annotations", "audio", "parsed");
        message.refuseOthers();
        return new Message(role.equals("developer") ? "system" : role, parts, calls, callId);
    }

    private Task.ToolCall call(Fields call) {
        call.choice("type", List.of("function"));
        String id = call.requiredString("id");
        callIds.add(id);
        Fields function = call.requiredObject("function");
        String arguments = counted(function.string("arguments").orElse(""));
        return new Task.ToolCall(
                counted(id), counted(function.requiredString("name")), arguments.isBlank() ? "{}" : arguments);
    }

    private String answeredCall(Fields message) {
        String id = message.requiredString("tool_call_id");
        if (!callIds.contains(id)) {
            String param = message.param("tool_call_id");
            throw ApiException.invalid(param, "'" + param + "' names none of the tool_calls of the messages before it");
        }
        return id;
    }

    private List<Part> content(Fields message, String role, boolean hasCalls) {
        Optional<JsonNode> content = message.node("content");
        if (content.filter(JsonNode::isArray).isPresent()) {
            return message.optionalObjects("content").stream()
                    .map(part -> part(part, role))
                    .toList();
        }
        Optional<String> text = message.string("content");
        if (text.orElse("").isEmpty()) {
            text = message.object("audio")
                    .map(this::earlierSpeech)
                    .or(() -> message.string("refusal"))
                    .or(() -> message.string("content"));
        }
        if (text.isEmpty() && !hasCalls) {
            throw ApiException.missing(message.param("content"));
        }
        return List.of(words(text.orElse("")));
    }

    /** A client may cite a spoken reply, or put it back into the history as it got it. */
    private String earlierSpeech(Fields audio) {
        return audio.string("transcript")
                .or(() -> spokenReplies.transcript(audio.requiredString("id")))
                .orElseThrow(() -> new ApiException(
                        HttpStatus.BAD_REQUEST,
                        "unknown_audio_id",
                        audio.param("id"),
                        "'" + audio.param("id") + "' has expired, or is not from this gateway since it started;"
                                + " send that reply's transcript as the message's content"));
    }

    private Part part(Fields part, String role) {
        List<String> types = switch (role) {
            case "user" -> List.of("text", "input_audio", "image_url", "video_url");
            case "assistant" -> List.of("text", "refusal");
            default -> List.of("text");
        };
        String type = part.requiredChoice("type", types);
        return switch (type) {
            case "input_audio" -> recording(part.requiredObject(type));
            case "image_url" -> sights.picture(part);
            case "video_url" -> sights.video(part);
            default -> words(part.requiredString(type));
        };
    }

    private Words words(String text) {
        return new Words(counted(text));
    }

    private String counted(String text) {
        characters += text.length();
        if (characters > MAX_CHARACTERS) {
            throw ApiException.tooLarge(field, "the messages hold more than " + MAX_CHARACTERS + " characters");
        }
        return text;
    }

    private Recording recording(Fields audio) {
        if (++recordingCount > MAX_RECORDINGS) {
            throw ApiException.tooLarge(field, "the messages hold more than " + MAX_RECORDINGS + " recordings");
        }
        boolean raw = audio.choice("format", Recordings.FORMATS).orElse("wav").equals("pcm16");
        OptionalInt rawRate = raw ? OptionalInt.of(Recordings.DEFAULT_RAW_RATE) : OptionalInt.empty();
        Recording recording =
                recordings.read(new Recordings.Upload(audio.param("data"), audio.base64("data"), rawRate), "", memory);
        pcmBytes += recording.pcm().length;
        if (pcmBytes > MAX_PCM_BYTES) {
            throw Recordings.tooLong(field);
        }
        return recording;
    }
}
