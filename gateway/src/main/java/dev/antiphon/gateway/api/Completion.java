package dev.antiphon.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Signal.Finished;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TokenLogprobs;
import dev.antiphon.gateway.turn.TurnEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The JSON of one chat completion, whole or in chunks. Writing the end of its speech keeps the transcript. */
final class Completion {
    /** What a logprob takes as a tree, and then as text. */
    static final int LOGPROB_BYTES = 800;

    /** OpenAI's stand-in for minus infinity, which JSON lacks. */
    private static final float IMPOSSIBLE = -9999;

    private final ChatRequest request;
    private final String turnId;
    private final String model;
    private final SpokenReplies.Own spokenReplies;
    private final long created = Instant.now().getEpochSecond();

    Completion(ChatRequest request, String turnId, String model, SpokenReplies.Own spokenReplies) {
        this.request = request;
        this.turnId = turnId;
        this.model = model;
        this.spokenReplies = spokenReplies;
    }

    /** Such a reply has neither content nor audio. */
    static boolean onlyCalls(TurnEvent event) {
        return event instanceof Outcome outcome
                && outcome.text().isEmpty()
                && !outcome.calls().isEmpty();
    }

    ObjectNode whole(Outcome outcome, List<TokenLogprobs> logprobs) {
        ObjectNode body = envelope("chat.completion");
        ObjectNode choice = choice(body).put("finish_reason", finishReason(outcome));
        if (request.wantsLogprobs()) {
            putLogprobs(choice, logprobs);
        }
        ObjectNode message = choice.putObject("message")
                .put("role", "assistant")
                .putNull("refusal")
                .putNull("content");
        if (!outcome.calls().isEmpty()) {
            message.putArray("tool_calls").addAll(calls(outcome));
        }
        if (!onlyCalls(outcome)) {
            putWords(message, outcome);
        }
        return withExtension(withUsage(body, outcome), outcome);
    }

    /** It alone names the audio: OpenAI's Python helper joins the strings of all the deltas, ids too. */
    ObjectNode firstChunk(TurnEvent first) {
        ObjectNode delta =
                Json.object().put("role", "assistant").put("content", request.spoken() || onlyCalls(first) ? null : "");
        if (request.spoken() && !onlyCalls(first)) {
            // A reply may have no sound, or no words, and clients want every field.
            delta.putObject("audio").put("id", audioId()).put("transcript", "").put("data", "");
        }
        return chunk(delta);
    }

    ObjectNode textChunk(TurnEvent.Text text) {
        ObjectNode chunk = envelope("chat.completion.chunk");
        ObjectNode choice = choice(chunk).putNull("finish_reason");
        if (request.spoken()) {
            choice.putObject("delta").putObject("audio").put("transcript", text.text());
        } else {
            choice.putObject("delta").put("content", text.text());
        }
        if (request.wantsLogprobs()) {
            putLogprobs(choice, text.logprobs());
        }
        return chunk;
    }

    ObjectNode audioChunk(byte[] data) {
        ObjectNode delta = Json.object();
        delta.putObject("audio").put("data", data);
        return chunk(delta);
    }

    /** One for each call, which it holds whole. */
    List<ObjectNode> callChunks(Outcome outcome) {
        List<ObjectNode> chunks = new ArrayList<>();
        for (ObjectNode call : calls(outcome)) {
            ObjectNode delta = Json.object();
            delta.putArray("tool_calls").add(call.put("index", chunks.size()));
            chunks.add(chunk(delta));
        }
        return chunks;
    }

    ObjectNode finishChunk(Outcome outcome) {
        ObjectNode chunk = envelope("chat.completion.chunk");
        ObjectNode delta =
                choice(chunk).put("finish_reason", finishReason(outcome)).putObject("delta");
        if (request.spoken() && !onlyCalls(outcome)) {
            keep(delta.putObject("audio"), outcome);
        }
        return chunk;
    }

    ObjectNode usageChunk(Outcome outcome) {
        ObjectNode chunk = envelope("chat.completion.chunk");
        chunk.putArray("choices");
        return withUsage(chunk, outcome);
    }

    ObjectNode withExtension(ObjectNode body, Outcome outcome) {
        ObjectNode extension = body.putObject("antiphon").put("turn_id", turnId).put("heard", outcome.heard());
        Outcome.Spoken spoken = outcome.spoken();
        if (spoken == null || spoken.timings().audioMs() == 0) {
            extension.putNull("first_audio_ms").putNull("rtf");
        } else {
            extension
                    .put("first_audio_ms", spoken.timings().firstAudioMs())
                    .put("rtf", Math.round(spoken.timings().realTimeFactor() * 1e4) / 1e4);
        }
        StopJson.with(extension, spoken == null ? null : spoken.stop());
        SummaryJson summary = request.summary();
        if (summary != null) {
            body.set("summary", summary.of(finished(outcome), finishReason(outcome)));
        }
        return body;
    }

    private void putWords(ObjectNode message, Outcome outcome) {
        Outcome.Spoken spoken = outcome.spoken();
        if (spoken == null) {
            message.put("content", outcome.text());
            return;
        }
        ObjectNode audio = message.putObject("audio")
                .put("id", audioId())
                .put("transcript", outcome.text())
                .put("data", request.encoding().encode(spoken.pcm(), TurnEvent.Sound.SAMPLE_RATE));
        keep(audio, outcome);
    }

    private String audioId() {
        return "audio_" + turnId;
    }

    private void keep(ObjectNode audio, Outcome outcome) {
        audio.put("expires_at", spokenReplies.keep(audioId(), outcome.text()).getEpochSecond());
    }

    private List<ObjectNode> calls(Outcome outcome) {
        return outcome.calls().stream()
                .map(request.tools()::finish)
                .map(Completion::call)
                .toList();
    }

    private static ObjectNode call(Task.ToolCall call) {
        ObjectNode json = Json.object().put("id", call.id()).put("type", "function");
        json.putObject("function").put("name", call.name()).put("arguments", call.arguments());
        return json;
    }

    private static void putLogprobs(ObjectNode choice, List<TokenLogprobs> tokens) {
        ArrayNode content = choice.putObject("logprobs").putNull("refusal").putArray("content");
        for (TokenLogprobs token : tokens) {
            ArrayNode top = add(content, token.chosen()).putArray("top_logprobs");
            token.top().forEach(other -> add(top, other));
        }
    }

    private static ObjectNode add(ArrayNode list, TokenLogprobs.Logprob logprob) {
        ObjectNode json = list.addObject()
                .put("token", new String(logprob.token(), UTF_8))
                .put("logprob", Math.max(IMPOSSIBLE, logprob.logprob()));
        ArrayNode bytes = json.putArray("bytes");
        for (byte each : logprob.token()) {
            bytes.add(Byte.toUnsignedInt(each));
        }
        return json;
    }

    private ObjectNode chunk(ObjectNode delta) {
        ObjectNode chunk = envelope("chat.completion.chunk");
        choice(chunk).putNull("finish_reason").set("delta", delta);
        return chunk;
    }

    private ObjectNode envelope(String object) {
        return Json.object()
                .put("id", turnId)
                .put("object", object)
                .put("created", created)
                .put("model", model);
    }

    private static ObjectNode choice(ObjectNode body) {
        return body.putArray("choices").addObject().put("index", 0).putNull("logprobs");
    }

    private static ObjectNode withUsage(ObjectNode body, Outcome outcome) {
        Finished finished = finished(outcome);
        body.putObject("usage")
                .put("prompt_tokens", finished.promptTokens())
                .put("completion_tokens", finished.generatedTokens())
                .put("total_tokens", finished.promptTokens() + finished.generatedTokens())
                .putObject("prompt_tokens_details")
                .put("cached_tokens", finished.reusedTokens());
        return body;
    }

    private static String finishReason(Outcome outcome) {
        if (finished(outcome).cutShort()) {
            return "length";
        }
        return outcome.calls().isEmpty() ? "stop" : "tool_calls";
    }

    private static Finished finished(Outcome outcome) {
        return Objects.requireNonNull(outcome.finished(), "a reply completes only after its thinker has finished");
    }
}
