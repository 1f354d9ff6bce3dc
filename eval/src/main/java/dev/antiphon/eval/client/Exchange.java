package dev.antiphon.eval.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.antiphon.eval.result.Sample;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Flow;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** One request, and the stream that answers it. */
final class Exchange {
    private final Arrivals arrivals;
    private final @Nullable Double dueAt;
    private volatile double sentAt = Arrivals.now();
    private String finishReason = "";
    private JsonNode usage = MissingNode.getInstance();
    private boolean whole;
    private @Nullable String fault;

    /** @param dueAt what times count from; null for the end of the request */
    Exchange(Arrivals arrivals, @Nullable Double dueAt) {
        this.arrivals = arrivals;
        this.dueAt = dueAt;
    }

    /** For a reply in server-sent events. */
    Reply events(Connection server, String path, Map<String, Object> body) {
        return post(
                server,
                path,
                body,
                _ -> BodySubscribers.fromLineSubscriber(new Reader<String>(this::line), _ -> new byte[0], UTF_8, null));
    }

    /** For a reply that is bare PCM. */
    Reply samples(Connection server, String path, Map<String, Object> body) {
        return post(server, path, body, this::readSamples);
    }

    Timed timed(Reply reply) {
        return new Timed(
                reply.timing(),
                null,
                Timed.Tokens.of(usage, "/prompt_tokens", "/prompt_tokens_details/cached_tokens", "/completion_tokens"));
    }

    void line(String line, double at) {
        if (!line.startsWith("data:")) {
            return;
        }
        String data = line.substring("data:".length()).strip();
        JsonNode event = Connection.parse(data.getBytes(UTF_8));
        if (event.hasNonNull("error")) {
            // Some servers still end such a stream with [DONE].
            fault = "the reply failed: " + event.at("/error/message").asString("no reason given");
        } else if (data.equals("[DONE]") || text(event, "/type").equals("speech.audio.done")) {
            whole = true;
        } else if (event.has("choices")) {
            chunk(event, at);
        } else {
            arrivals.audio(Base64.getDecoder().decode(text(event, "/audio")), at);
        }
    }

    Reply reply(String turnId, double doneAt) {
        if (fault != null || !whole) {
            throw new ClientException(fault == null ? "the reply ended before its last event" : fault);
        }
        Sample.Request request = usage.isObject()
                ? new Sample.Request(
                        finishReason,
                        usage.path("prompt_tokens").asInt(0),
                        usage.path("completion_tokens").asInt(0))
                : null;
        return arrivals.finish(turnId, dueAt == null ? sentAt : dueAt, doneAt, request);
    }

    private Reply post(Connection server, String path, Map<String, Object> body, BodyHandler<byte[]> reader) {
        try {
            return reply(Connection.turnId(server.stream(path, request(body), reader)), Arrivals.now());
        } catch (ClientException e) {
            throw e.after(arrivals.text());
        }
    }

    /** Notes when the last of it is taken. The stream is closed only later, when the server may have begun. */
    private BodyPublisher request(Map<String, Object> body) {
        byte[] json = JsonMapper.shared().writeValueAsBytes(body);
        BodyPublisher stream = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(json) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                if (available() > 0) {
                    sentAt = Arrivals.now();
                }
                return super.read(buffer, offset, length);
            }
        });
        return BodyPublishers.fromPublisher(stream, json.length);
    }

    private BodySubscriber<byte[]> readSamples(ResponseInfo head) {
        String type = head.headers().firstValue("Content-Type").orElse("");
        if (type.matches("(?i).*(mpeg|mp3|ogg|opus|aac|flac|json|text/).*")) {
            fault = "the server sent " + type + " where PCM was asked for";
        }
        // Such a reply has no last event: one that is cut short breaks the connection.
        whole = true;
        return BodySubscribers.fromSubscriber(new Reader<List<ByteBuffer>>(this::audio), _ -> new byte[0]);
    }

    private void audio(List<ByteBuffer> buffers, double at) {
        for (ByteBuffer buffer : buffers) {
            byte[] piece = new byte[buffer.remaining()];
            buffer.get(piece);
            arrivals.audio(piece, at);
        }
    }

    private void chunk(JsonNode chunk, double at) {
        JsonNode choice = chunk.path("choices").path(0);
        JsonNode delta = choice.path("delta");
        arrivals.thought(text(delta, "/reasoning_content") + text(delta, "/reasoning"), at);
        arrivals.text(text(delta, "/content") + text(delta, "/audio/transcript"), at);
        arrivals.audio(Base64.getDecoder().decode(text(delta, "/audio/data")), at);
        finishReason = choice.path("finish_reason").stringValue(finishReason);
        if (chunk.hasNonNull("usage")) {
            usage = chunk.path("usage");
        }
    }

    private static String text(JsonNode json, String pointer) {
        return json.at(pointer).stringValue("");
    }

    /** Hands over each piece with the moment at which it came. */
    private record Reader<T>(ObjDoubleConsumer<T> pieces) implements Flow.Subscriber<T> {
        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(T piece) {
            pieces.accept(piece, Arrivals.now());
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
