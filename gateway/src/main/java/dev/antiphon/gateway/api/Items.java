package dev.antiphon.gateway.api;

import dev.antiphon.audio.Audio;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.gateway.conversation.Hearing;
import dev.antiphon.gateway.conversation.Ids;
import dev.antiphon.gateway.conversation.Image;
import dev.antiphon.gateway.conversation.Item;
import dev.antiphon.gateway.listening.AudioFormat;
import dev.antiphon.gateway.listening.Utterance;
import dev.antiphon.gateway.turn.Task;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A conversation's items, from and to JSON. */
final class Items {
    /** The most characters of one text. */
    static final int MAX_TEXT = 256 << 10;

    private static final int MAX_NAME = 128;
    private static final int MAX_PARTS = 64;

    private Items() {}

    /** @param images gives the picture of an {@code input_image} part */
    static Item read(Fields item, AudioFormat format, Function<Fields, Image> images) {
        Item.Body body =
                switch (item.requiredChoice("type", List.of("message", "function_call", "function_call_output"))) {
                    case "function_call" ->
                        new Item.Call(new Task.ToolCall(
                                item.string("call_id", MAX_NAME).orElseGet(() -> Ids.next("call")),
                                required(item, "name", MAX_NAME),
                                required(item, "arguments", MAX_TEXT)));
                    case "function_call_output" ->
                        new Item.CallOutput(required(item, "call_id", MAX_NAME), required(item, "output", MAX_TEXT));
                    default -> message(item, format, images);
                };
        return new Item(
                item.string("id", MAX_NAME).filter(id -> !id.isEmpty()).orElseGet(() -> Ids.next("item")), body);
    }

    static ObjectNode write(Item item, boolean withAudio) {
        ObjectNode json = Json.object()
                .put("id", item.id())
                .put("object", "realtime.item")
                .put("status", item.status().name().toLowerCase(Locale.ROOT));
        switch (item.body()) {
            case Item.Call(Task.ToolCall call) ->
                json.put("type", "function_call")
                        .put("call_id", call.id())
                        .put("name", call.name())
                        .put("arguments", call.arguments());
            case Item.CallOutput output ->
                json.put("type", "function_call_output")
                        .put("call_id", output.callId())
                        .put("output", output.output());
            case Item.Message message -> {
                ArrayNode parts =
                        json.put("type", "message").put("role", message.role()).putArray("content");
                String side = message.role().equals("assistant") ? "output_" : "input_";
                message.content().forEach(content -> parts.add(write(content, side, withAudio)));
            }
        }
        return json;
    }

    /** The side starts the part's type: {@code input_}, {@code output_}, or nothing outside an item. */
    static ObjectNode write(Item.Content content, String side, boolean withAudio) {
        ObjectNode part = Json.object().put("type", side + (content instanceof Item.Text ? "text" : "audio"));
        return switch (content) {
            case Item.Text text -> part.put("text", text.text());
            case Item.Speech speech -> part.put("transcript", speech.transcript());
            case Image image -> part.put("type", side + "image").put("detail", image.lowDetail() ? "low" : "high");
            case Item.Silence _ -> part.put("transcript", "");
            case Hearing hearing -> {
                part.put("transcript", hearing.transcript());
                yield withAudio && hearing.audio().length > 0
                        ? part.put("audio", Base64.getEncoder().encodeToString(hearing.audio()))
                        : part;
            }
        };
    }

    private static Item.Message message(Fields item, AudioFormat format, Function<Fields, Image> images) {
        String role = item.requiredChoice("role", List.of("user", "assistant", "system"));
        List<String> types = switch (role) {
            case "user" -> List.of("input_text", "input_audio", "input_image");
            case "assistant" -> List.of("output_text", "output_audio", "text");
            default -> List.of("input_text");
        };
        List<Fields> parts = item.optionalObjects("content");
        long characters = parts.stream()
                .mapToLong(part -> part.string("text")
                        .or(() -> part.string("transcript"))
                        .orElse("")
                        .length())
                .sum();
        if (parts.size() > MAX_PARTS || characters > MAX_TEXT) {
            throw ApiException.tooLarge(
                    item.param("content"),
                    "a message may hold " + MAX_PARTS + " parts and " + MAX_TEXT + " characters");
        }
        return new Item.Message(
                role,
                parts.stream()
                        .map(part -> content(part, part.requiredChoice("type", types), format, images))
                        .toList());
    }

    private static Item.Content content(Fields part, String type, AudioFormat format, Function<Fields, Image> images) {
        if (type.equals("input_image")) {
            return images.apply(part);
        }
        if (type.endsWith("text")) {
            return new Item.Text(part.requiredString("text"));
        }
        if (type.equals("output_audio") || part.string("audio").orElse("").isEmpty()) {
            return new Item.Speech(part.string("transcript").orElse(""));
        }
        byte[] audio = part.base64("audio");
        if (audio.length % format.sampleBytes() != 0) {
            throw ApiException.invalid(
                    part.param("audio"), "the audio has an odd number of bytes, so it is not 16-bit PCM");
        }
        int lengthMs = audio.length / format.bytesPerMs();
        if (lengthMs > Limits.RECORDING_LENGTH.toMillis()) {
            throw Recordings.tooLong(part.param("audio"));
        }
        Audio sound = new Audio(format.toFloats(audio), format.sampleRate()).resampled(Utterance.PCM_RATE);
        return new Hearing(new Utterance(0, lengthMs, format, audio, Pcm16.toBytes(sound.samples())));
    }

    private static String required(Fields item, String name, int maxLength) {
        return item.string(name, maxLength).orElseThrow(() -> ApiException.missing(item.param(name)));
    }
}
