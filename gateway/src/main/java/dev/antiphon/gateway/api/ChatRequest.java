package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Task;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * A request for a chat completion, checked in full.
 *
 * @param wav whether audio goes out with a header
 * @param usageChunk whether a stream ends with a chunk of usage
 */
record ChatRequest(Task.Reply task, boolean stream, boolean wav, boolean usageChunk) {
    static ChatRequest parse(Fields fields, Recordings recordings, RequestMemory memory) {
        boolean stream = fields.flag("stream");
        boolean usageChunk = fields.object("stream_options")
                .map(options -> options.flag("include_usage"))
                .orElse(false);
        Task.Sampling sampling = sampling(fields);
        Optional<Fields> audio = audio(fields);
        boolean wav = audio.flatMap(given -> given.choice("format", List.of("wav", "pcm16")))
                .orElse(stream ? "pcm16" : "wav")
                .equals("wav");
        Task.Voicing voicing = audio.map(given -> new Task.Voicing(Voices.read(given), null, sampling.seed(), stream))
                .orElse(null);
        audio.ifPresent(Fields::refuseOthers);
        List<Fields> messages = fields.objects("messages");
        refuseTheUnsupported(fields);
        // Last, since it decodes the recordings.
        return new ChatRequest(
                new Task.Reply(new ChatMessages(recordings, memory).parse(messages), sampling, voicing),
                stream,
                wav,
                usageChunk);
    }

    boolean spoken() {
        return task.voicing() != null;
    }

    private static Task.Sampling sampling(Fields fields) {
        Optional<Long> older = fields.integer("max_tokens", 1, Integer.MAX_VALUE);
        return new Task.Sampling(
                fields.number("temperature", 0, 2).orElse(null),
                fields.number("top_p", 0, 1).orElse(null),
                fields.seed().orElse(null),
                fields.integer("max_completion_tokens", 1, Integer.MAX_VALUE)
                        .or(() -> older)
                        .orElse(null));
    }

    /** Present, if perhaps with no fields, when the reply is to be spoken. */
    private static Optional<Fields> audio(Fields fields) {
        List<String> supported = List.of("text", "audio");
        List<String> modalities = fields.strings("modalities").orElse(List.of());
        for (String modality : modalities) {
            if (!supported.contains(modality)) {
                throw fields.unsupportedValue("modalities", modality, supported);
            }
        }
        Fields audio = fields.object("audio").orElseGet(() -> new Fields(Json.object(), "audio."));
        return modalities.contains("audio") ? Optional.of(audio) : Optional.empty();
    }

    private static void refuseTheUnsupported(Fields fields) {
        fields.allowOnly("n", value -> isNumber(value, 1));
        for (String name : List.of("frequency_penalty", "presence_penalty", "top_logprobs")) {
            fields.allowOnly(name, value -> isNumber(value, 0));
        }
        fields.allowOnly("logprobs", value -> value.isBoolean() && !value.booleanValue());
        fields.allowOnly(
                "response_format", value -> value.path("type").asString("").equals("text"));
        for (String name : List.of("tool_choice", "function_call")) {
            fields.allowOnly(
                    name, value -> value.isString() && List.of("none", "auto").contains(value.stringValue()));
        }
        fields.ignore(
                "model",
                "user",
                "metadata",
                "store",
                "service_tier",
                "safety_identifier",
                "prompt_cache_key",
                "prompt_cache_retention",
                "parallel_tool_calls",
                "prediction");
        fields.refuseOthers();
    }

    private static boolean isNumber(JsonNode value, double expected) {
        return value.isNumber() && value.numberValue().doubleValue() == expected;
    }
}
