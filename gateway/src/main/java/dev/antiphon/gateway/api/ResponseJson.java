package dev.antiphon.gateway.api;

import dev.antiphon.gateway.conversation.ReplyOptions;
import dev.antiphon.gateway.conversation.Response;
import dev.antiphon.gateway.conversation.ResponseRequest;
import dev.antiphon.gateway.conversation.Timings;
import dev.antiphon.gateway.conversation.Verdict;
import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Signal;
import java.util.Objects;
import tools.jackson.databind.node.ObjectNode;

/** The protocol's response object. Clients depend on keys being there even when they are null. */
final class ResponseJson {
    private ResponseJson() {}

    static ObjectNode created(Response response, String conversationId, String voice) {
        ResponseRequest request = response.request();
        ReplyOptions options = request.options();
        ObjectNode json = Json.object()
                .put("object", "realtime.response")
                .put("id", response.id())
                .put("status", "in_progress")
                .putNull("status_details")
                .putNull("usage")
                .putNull("metadata")
                .put("conversation_id", request.outOfBand() ? null : conversationId)
                .put("max_output_tokens", "inf");
        if (options.maxTokens() != null) {
            json.put("max_output_tokens", options.maxTokens());
        }
        if (request.metadata() != null) {
            request.metadata().forEach(json.putObject("metadata")::put);
        }
        json.putArray("output")
                .addAll(response.output().stream()
                        .map(item -> Items.write(item, false))
                        .toList());
        json.putArray("output_modalities").add(response.isSpoken() ? "audio" : "text");
        json.putObject("audio")
                .putObject("output")
                .put("voice", voice)
                .set("format", SessionFields.write(options.format()));
        return json;
    }

    /** Completes what {@link #created} wrote. */
    static ObjectNode done(ObjectNode json, Verdict verdict) {
        ObjectNode details = switch (verdict.status()) {
            case COMPLETED -> null;
            case OUT_OF_TOKENS -> Json.object().put("type", "incomplete").put("reason", "max_output_tokens");
            case INTERRUPTED -> Json.object().put("type", "cancelled").put("reason", "turn_detected");
            case CANCELLED -> Json.object().put("type", "cancelled").put("reason", "client_cancelled");
            case FAILED ->
                Json.object().put("type", "failed").set("error", error(Objects.requireNonNull(verdict.failure())));
        };
        json.put("status", details == null ? "completed" : details.path("type").stringValue())
                .set("status_details", details);
        json.set(
                "usage",
                usage(Objects.requireNonNullElseGet(
                        verdict.usage(), () -> new Signal.Finished(false, 0, 0, 0, 0, null))));
        Timings timings = verdict.timings();
        json.putObject("antiphon")
                .put("turn_id", verdict.turnId())
                .put("early_start", timings.earlyStart())
                .putObject("timings")
                .put("speech_end_to_first_audio_ms", timings.audioSentMs())
                .put("silence_ms", timings.silenceMs())
                .put("transcribe_ms", timings.transcribeMs())
                .put("first_token_ms", timings.firstTokenMs())
                .put("first_phrase_ms", timings.firstPhraseMs())
                .put("first_audio_ms", timings.firstAudioMs());
        StopJson.with(json.withObjectProperty("antiphon"), verdict.stop());
        return json;
    }

    static ObjectNode error(Failure failure) {
        return ApiException.of(failure, "").body().withObject("/error").putNull("param");
    }

    /** Speech counts as its transcript, and a picture as the text that stands for it. */
    private static ObjectNode usage(Signal.Finished tokens) {
        ObjectNode usage = Json.object()
                .put("total_tokens", tokens.promptTokens() + tokens.generatedTokens())
                .put("input_tokens", tokens.promptTokens())
                .put("output_tokens", tokens.generatedTokens());
        usage.set(
                "input_token_details",
                text(tokens.promptTokens())
                        .put("cached_tokens", tokens.reusedTokens())
                        .set("cached_tokens_details", text(tokens.reusedTokens())));
        return usage.set("output_token_details", text(tokens.generatedTokens()));
    }

    private static ObjectNode text(int tokens) {
        return Json.object().put("text_tokens", tokens).put("audio_tokens", 0);
    }
}
