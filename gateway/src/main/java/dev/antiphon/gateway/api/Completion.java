package dev.antiphon.gateway.api;

import dev.antiphon.audio.Wav;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Signal.Finished;
import dev.antiphon.gateway.turn.TurnEvent;
import java.util.Objects;
import tools.jackson.databind.node.ObjectNode;

/**
 * The JSON of one chat completion, whole or in chunks.
 *
 * @param created seconds since the epoch
 */
record Completion(String turnId, String model, long created) {
    ObjectNode whole(Outcome outcome, boolean wav) {
        ObjectNode body = envelope("chat.completion");
        ObjectNode message =
                choice(body).put("finish_reason", finishReason(outcome)).putObject("message");
        message.put("role", "assistant").putNull("refusal");
        Outcome.Spoken spoken = outcome.spoken();
        if (spoken == null) {
            message.put("content", outcome.text());
        } else {
            expire(namedAudio(message.putNull("content")))
                    .put("transcript", outcome.text())
                    .put("data", wav ? Wav.write(spoken.pcm(), TurnEvent.Sound.SAMPLE_RATE) : spoken.pcm());
        }
        return withExtension(withUsage(body, outcome), outcome);
    }

    /** It alone names the audio: OpenAI's Python helper joins the strings of all the deltas, ids too. */
    ObjectNode firstChunk(boolean spoken) {
        ObjectNode delta = Json.object().put("role", "assistant").put("content", spoken ? null : "");
        if (spoken) {
            namedAudio(delta);
        }
        return chunk(delta);
    }

    ObjectNode chunk(ObjectNode delta) {
        ObjectNode chunk = envelope("chat.completion.chunk");
        choice(chunk).putNull("finish_reason").set("delta", delta);
        return chunk;
    }

    ObjectNode finishChunk(Outcome outcome) {
        ObjectNode chunk = envelope("chat.completion.chunk");
        ObjectNode delta =
                choice(chunk).put("finish_reason", finishReason(outcome)).putObject("delta");
        if (outcome.spoken() != null) {
            expire(delta.putObject("audio"));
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
        return body;
    }

    private ObjectNode namedAudio(ObjectNode parent) {
        return parent.putObject("audio").put("id", "audio_" + turnId);
    }

    /** The audio is not kept, so it has expired from the start. */
    private ObjectNode expire(ObjectNode audio) {
        return audio.put("expires_at", created);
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
                .put("total_tokens", finished.promptTokens() + finished.generatedTokens());
        return body;
    }

    private static String finishReason(Outcome outcome) {
        return finished(outcome).cutShort() ? "length" : "stop";
    }

    private static Finished finished(Outcome outcome) {
        return Objects.requireNonNull(outcome.finished(), "a reply completes only after its thinker has finished");
    }
}
