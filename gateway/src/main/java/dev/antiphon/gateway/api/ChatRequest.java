package dev.antiphon.gateway.api;

import dev.antiphon.audio.AudioEncoding;
import dev.antiphon.gateway.turn.Task;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request for a chat completion, checked in full.
 *
 * @param encoding of the speech, if there is any
 * @param usageChunk whether a stream ends with a chunk of usage
 * @param summary null unless one is asked for
 */
record ChatRequest(
        Task.Reply task,
        ChatTools tools,
        boolean stream,
        AudioEncoding encoding,
        boolean usageChunk,
        @Nullable SummaryJson summary) {
    /** Here OpenAI calls {@code pcm} so. */
    private static final String PCM16 = "pcm16";

    private static final List<String> FORMATS =
            Stream.concat(AudioEncoding.ids().stream(), Stream.of(PCM16)).toList();

    static ChatRequest parse(Fields fields, ChatMessages reader) {
        boolean stream = fields.flag("stream");
        boolean usageChunk = fields.object("stream_options")
                .map(options -> options.flag("include_usage"))
                .orElse(false);
        Task.Sampling sampling = ChatSampling.parse(fields);
        ChatTools tools = ChatTools.parse(fields);
        Optional<Fields> audio = audio(fields);
        String format = audio.flatMap(given -> given.choice("format", FORMATS)).orElse(stream ? PCM16 : "wav");
        Task.Voicing voicing = audio.map(given ->
                        new Task.Voicing(Voices.read(given), null, sampling.seed(), stream).in(given.language()))
                .orElse(null);
        audio.ifPresent(Fields::refuseOthers);
        boolean summary = fields.flag("summary");
        List<Fields> messages = fields.objects("messages");
        refuseTheUnsupported(fields);
        // Last, since it decodes the recordings and pictures.
        return new ChatRequest(
                new Task.Reply(reader.parse(messages), sampling, tools.task(), voicing, null),
                tools,
                stream,
                AudioEncoding.withId(format).orElse(AudioEncoding.PCM),
                usageChunk,
                summary ? new SummaryJson(reader.mediaTime()) : null);
    }

    boolean spoken() {
        return task.voicing() != null;
    }

    boolean wantsLogprobs() {
        return task.sampling().topLogprobs() != null;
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
        Fields audio = fields.objectOrEmpty("audio");
        return modalities.contains("audio") ? Optional.of(audio) : Optional.empty();
    }

    private static void refuseTheUnsupported(Fields fields) {
        fields.allowOnly("n", value -> value.isNumber() && value.numberValue().doubleValue() == 1);
        fields.allowOnly(
                "response_format", value -> value.path("type").asString("").equals("text"));
        fields.allowOnly("function_call", value -> List.of("none", "auto").contains(value.asString("")));
        fields.ignore(
                "model",
                "user",
                "store",
                "service_tier",
                "safety_identifier",
                "prompt_cache_key",
                "prompt_cache_retention",
                "prediction");
        fields.refuseOthers();
    }
}
