package dev.antiphon.eval.client;

import dev.antiphon.eval.result.Sample;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Requests that ask nothing of a server beyond OpenAI's protocol. Where one has a {@code dueAt}, a moment of
 * {@link Arrivals#now}, its times count from then. Thread-safe.
 */
public record TimedRequests(Connection server) {
    private static final String CHAT = "/v1/chat/completions";
    private static final String SPEECH = "/v1/audio/speech";

    public Timed chat(Map<String, Object> body, @Nullable Double dueAt) {
        Exchange exchange = new Exchange(new Arrivals(false), dueAt);
        return exchange.timed(exchange.events(server, CHAT, body));
    }

    public Reply answer(Map<String, Object> body) {
        return new Exchange(new Arrivals(false), null).events(server, CHAT, body);
    }

    public Timed speech(Map<String, Object> body, @Nullable Double dueAt) {
        Exchange exchange = new Exchange(new Arrivals(false), dueAt);
        return exchange.timed(exchange.samples(server, SPEECH, body));
    }

    public byte[] pcm(Map<String, Object> body) {
        return new Exchange(new Arrivals(), null).samples(server, SPEECH, body).pcm();
    }

    /** The time includes the upload, since a server may work on a file as it comes. */
    public Timed transcription(Map<String, String> fields, byte[] wav, double audioMs, @Nullable Double dueAt) {
        double askedAt = dueAt == null ? Arrivals.now() : dueAt;
        var response = server.upload(
                "/v1/audio/transcriptions", fields, BodyPublishers.ofByteArray(wav), "audio.wav", "audio/wav");
        double elapsedMs = Arrivals.now() - askedAt;
        if (!Connection.parse(response.body()).path("text").isString()) {
            throw new ClientException("the reply holds no transcript");
        }
        return new Timed(new Sample.Timing(null, null, elapsedMs, audioMs, null, null), null, null);
    }
}
