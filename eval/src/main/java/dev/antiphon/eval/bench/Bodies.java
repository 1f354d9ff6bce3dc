package dev.antiphon.eval.bench;

import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.suite.Arithmetic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import tools.jackson.databind.json.JsonMapper;

/** What the requests say. A field that OpenAI's protocol lacks goes only to Antiphon, unless the user asks for it. */
record Bodies(SweepPlan plan, Target target) {
    private static final String INSTRUCTIONS = "You are a voice assistant. Answer in one short sentence.";

    Map<String, Object> chat(String prompt) {
        return chatWith(unique(prompt));
    }

    /** The question is a WAV file, in Base64. */
    Map<String, Object> spokenChat(String wav) {
        var recording = Map.of("type", "input_audio", "input_audio", Map.of("data", wav, "format", "wav"));
        return chatWith(
                plan.content().prefixCache()
                        ? List.of(recording)
                        : List.of(Map.of("type", "text", "text", unique("")), recording));
    }

    private Map<String, Object> chatWith(Object content) {
        var message = Map.<String, Object>of("role", "user", "content", content);
        Map<String, Object> body = completion(List.of(message), plan.maxTokens());
        if (plan.content().ignoreEos()) {
            body.put("ignore_eos", true);
        }
        if (plan.content().aloud()) {
            body.put("modalities", List.of("text", "audio"));
            body.put("audio", Map.of("voice", voice(), "format", "pcm16"));
        }
        return withExtras(body);
    }

    /** As {@code eval gsm8k} asks it: nothing that shapes the load may shape the answer. */
    Map<String, Object> problem(List<Map<String, Object>> messages) {
        return completion(messages, Arithmetic.MAX_TOKENS);
    }

    Map<String, Object> speech(String text) {
        return withExtras(clip(text));
    }

    /** For speech that is sent back to the server. */
    Map<String, Object> clip(String text) {
        Map<String, Object> body = new HashMap<>(
                Map.of("model", target.model(), "input", text, "voice", voice(), "response_format", "pcm"));
        if (target.isAntiphon()) {
            body.put("seed", plan.loads().seed());
        }
        return body;
    }

    Map<String, String> transcription() {
        Map<String, String> fields = new HashMap<>();
        withExtras(new HashMap<>(Map.of("model", target.model(), "language", language())))
                .forEach((name, value) -> fields.put(
                        name,
                        value instanceof String text
                                ? text
                                : JsonMapper.shared().writeValueAsString(value)));
        return fields;
    }

    Map<String, Object> session() {
        Map<String, Object> format = Map.of("type", "audio/pcm", "rate", Connection.SAMPLE_RATE);
        Map<String, Object> input = new HashMap<>(Map.of("format", format));
        Map<String, Object> session = new HashMap<>(Map.of(
                "type", "realtime", "instructions", unique(INSTRUCTIONS), "max_output_tokens", plan.maxTokens()));
        session.put("audio", Map.of("input", input, "output", Map.of("format", format, "voice", voice())));
        if (target.isAntiphon()) {
            input.put("transcription", Map.of("language", language()));
            session.put("antiphon", Map.of("seed", plan.loads().seed()));
        }
        return withExtras(session);
    }

    private Map<String, Object> completion(List<Map<String, Object>> messages, int maxTokens) {
        Map<String, Object> body = new HashMap<>(
                Map.of("model", target.model(), "messages", messages, "temperature", 0, "max_tokens", maxTokens));
        body.put("seed", plan.loads().seed());
        body.put("stream", true);
        body.put("stream_options", Map.of("include_usage", true));
        return body;
    }

    /** A null removes a field. */
    private Map<String, Object> withExtras(Map<String, Object> body) {
        body.putAll(plan.content().extraBody());
        body.values().removeIf(Objects::isNull);
        return body;
    }

    /** The number is not seeded, or the cache would still know it from the last sweep. */
    private String unique(String text) {
        return plan.content().prefixCache()
                ? text
                : ThreadLocalRandom.current().nextInt(10_000_000, 100_000_000) + ". " + text;
    }

    private String voice() {
        return Objects.requireNonNullElse(plan.content().voice(), "alloy");
    }

    private String language() {
        return Objects.requireNonNullElse(plan.content().language(), "en");
    }
}
