package dev.antiphon.eval.client;

import dev.antiphon.eval.data.Media;
import dev.antiphon.eval.result.Sample;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Speech, chat and transcription over HTTP, streamed and timed as a listener would have them. Thread-safe. */
public final class Requests {
    private final Connection server;
    private final String voice;
    private final Backoff backoff;

    /** None is sent again. */
    public Requests(Connection server, String voice) {
        this(server, voice, new Backoff(Duration.ZERO));
    }

    public Requests(Connection server, String voice, Backoff backoff) {
        this.backoff = backoff;
        this.server = server;
        this.voice = voice;
    }

    public Reply speak(String text, long seed) {
        return stream(
                "/v1/audio/speech",
                Map.of("input", text, "voice", voice, "seed", seed, "response_format", "pcm", "stream_format", "sse"));
    }

    /** Greedy, so the seed is for the voice. */
    public Reply chat(List<Map<String, Object>> messages, int maxTokens, long seed, boolean aloud) {
        Map<String, Object> body = new HashMap<>(Map.of(
                "messages",
                messages,
                "temperature",
                0,
                "seed",
                seed,
                "max_completion_tokens",
                maxTokens,
                "stream",
                true,
                "stream_options",
                Map.of("include_usage", true)));
        if (aloud) {
            body.put("modalities", List.of("text", "audio"));
            body.put("audio", Map.of("voice", voice, "format", "pcm16"));
        }
        return stream("/v1/chat/completions", body);
    }

    /** The reply's timing has the clip's length, {@code audioMs}. */
    public Reply transcribe(byte[] clip, double audioMs, String model, String language) {
        return backoff.send(
                dueAt -> transcribe(clip, audioMs, model, language, dueAt == null ? Arrivals.now() : dueAt));
    }

    private Reply transcribe(byte[] clip, double audioMs, String model, String language, double askedAt) {
        var response = server.upload(
                "/v1/audio/transcriptions",
                Map.of("model", model, "language", language),
                BodyPublishers.ofByteArray(clip),
                "application/octet-stream");
        var timing = new Sample.Timing(null, null, Arrivals.now() - askedAt, audioMs, null, null);
        String text = server.json(response).path("text").asString("");
        return new Reply(Connection.turnId(response), text, new byte[0], timing, null);
    }

    /** As a part of a chat message. */
    public static Map<String, Object> part(Media media) {
        String data = Base64.getEncoder().encodeToString(media.read());
        if (media.type().startsWith("audio/")) {
            // The gateway knows a format by its content.
            return Map.of("type", "input_audio", "input_audio", Map.of("data", data, "format", "wav"));
        }
        String kind = media.type().startsWith("video/") ? "video_url" : "image_url";
        return Map.of("type", kind, kind, Map.of("url", "data:" + media.type() + ";base64," + data));
    }

    private Reply stream(String path, Map<String, Object> body) {
        return backoff.send(dueAt -> new Exchange(new Arrivals(), dueAt).events(server, path, body));
    }
}
