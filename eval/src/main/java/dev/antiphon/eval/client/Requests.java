package dev.antiphon.eval.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.eval.data.Media;
import dev.antiphon.eval.result.Sample;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Speech, chat and transcription over HTTP, streamed and timed as a listener would have them. Thread-safe. */
public final class Requests {
    private final Connection server;
    private final String voice;

    public Requests(Connection server, String voice) {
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
        double askedAt = Arrivals.now();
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
        Exchange exchange = new Exchange(JsonMapper.shared().writeValueAsBytes(body));
        try {
            return exchange.reply(Connection.turnId(server.stream(path, exchange.request(), exchange)));
        } catch (ClientException e) {
            throw e.after(exchange.arrivals.text());
        }
    }

    /** One request, and the server-sent events that answer it. */
    private static final class Exchange implements Flow.Subscriber<String> {
        private final byte[] body;
        private final Arrivals arrivals = new Arrivals();
        private volatile double askedAt = Arrivals.now();
        private String finishReason = "";
        private Sample.@Nullable Request usage;
        private String problem = "the reply ended before its last event";

        Exchange(byte[] body) {
            this.body = body;
        }

        /** Notes when the last of it has been taken. */
        BodyPublisher request() {
            BodyPublisher stream = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body) {
                @Override
                public void close() {
                    askedAt = Arrivals.now();
                }
            });
            return BodyPublishers.fromPublisher(stream, body.length);
        }

        Reply reply(String turnId) {
            if (!problem.isEmpty()) {
                throw new ClientException(problem);
            }
            return arrivals.finish(turnId, askedAt, Arrivals.now(), usage);
        }

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(String line) {
            double at = Arrivals.now();
            if (!line.startsWith("data:")) {
                return;
            }
            String data = line.substring("data:".length()).strip();
            JsonNode event = Connection.parse(data.getBytes(UTF_8));
            if (event.has("error")) {
                problem = "the reply failed: " + event.at("/error/message").asString("no reason given");
            } else if (data.equals("[DONE]") || event.path("type").asString("").equals("speech.audio.done")) {
                problem = "";
            } else if (event.has("choices")) {
                chunk(event, at);
            } else {
                arrivals.audio(Base64.getDecoder().decode(event.path("audio").asString("")), at);
            }
        }

        private void chunk(JsonNode chunk, double at) {
            JsonNode delta = chunk.at("/choices/0/delta");
            arrivals.text(text(delta, "/content") + text(delta, "/audio/transcript"), at);
            arrivals.audio(Base64.getDecoder().decode(text(delta, "/audio/data")), at);
            finishReason = chunk.at("/choices/0/finish_reason").stringValue(finishReason);
            if (chunk.hasNonNull("usage")) {
                usage = new Sample.Request(
                        finishReason,
                        chunk.at("/usage/prompt_tokens").asInt(0),
                        chunk.at("/usage/completion_tokens").asInt(0));
            }
        }

        private static String text(JsonNode json, String pointer) {
            return json.at(pointer).stringValue("");
        }

        @Override
        public void onError(Throwable failure) {
            // The request's own future has it.
        }

        @Override
        public void onComplete() {
            // Only the last event says whether the reply is whole.
        }
    }
}
