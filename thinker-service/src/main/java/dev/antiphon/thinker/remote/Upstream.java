package dev.antiphon.thinker.remote;

import dev.antiphon.models.Certificates;
import dev.antiphon.thinker.remote.UpstreamException.Fault;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** HTTP to the server. Every failure is an {@link UpstreamException}, and an interrupt drops the connection. */
final class Upstream implements AutoCloseable {
    private static final Duration CONNECT_LIMIT = Duration.ofSeconds(5);

    final RemoteServer server;
    private final HttpClient http;

    Upstream(RemoteServer server) {
        this.server = server;
        // vLLM's server loses the body of a request that offers an upgrade to HTTP/2. No redirect is followed.
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_LIMIT);
        if (server.base().startsWith("https:")) {
            Certificates.fromEnvironment().ifPresent(builder::sslContext);
        }
        http = builder.build();
    }

    JsonNode get(URI route, Deadline deadline) throws InterruptedException {
        try (Body body = open(HttpRequest.newBuilder(route), deadline)) {
            String text = body.rest(deadline);
            try {
                return JsonMapper.shared().readTree(text);
            } catch (JacksonException e) {
                throw Complaints.notTheApi(server, text);
            }
        }
    }

    /** Returns once the first chunk is there, since some servers refuse a request only then. */
    Chunks chat(JsonNode request, Deadline deadline) throws InterruptedException {
        HttpRequest.Builder post = HttpRequest.newBuilder(server.route("/chat/completions"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(request.toString()));
        Body body = open(post, deadline);
        try {
            return new Chunks(server, body, deadline);
        } catch (InterruptedException | RuntimeException e) {
            body.close();
            throw e;
        }
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    private Body open(HttpRequest.Builder request, Deadline deadline) throws InterruptedException {
        request.header("User-Agent", "antiphon");
        if (!server.key().isEmpty()) {
            request.header("Authorization", "Bearer " + server.key());
        }
        var response = send(request, deadline, true);
        Body body = new Body(server);
        response.body().subscribe(body);
        if (response.statusCode() / 100 == 2) {
            return body;
        }
        try (body) {
            throw Complaints.of(server, response.statusCode(), wordsOf(body));
        }
    }

    /** The status says enough if they do not come. */
    private static String wordsOf(Body error) throws InterruptedException {
        try {
            return error.rest(Deadline.after(CONNECT_LIMIT));
        } catch (UpstreamException e) {
            return "";
        }
    }

    private HttpResponse<Flow.Publisher<List<ByteBuffer>>> send(
            HttpRequest.Builder request, Deadline deadline, boolean mayRepeat) throws InterruptedException {
        var answer = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofPublisher());
        try {
            return answer.get(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            abandon(answer);
            throw e;
        } catch (TimeoutException e) {
            abandon(answer);
            throw deadline.missedBy(server);
        } catch (ExecutionException e) {
            Throwable failure = Objects.requireNonNullElse(e.getCause(), e);
            boolean dropped = !(failure instanceof ConnectException
                    || failure instanceof HttpConnectTimeoutException
                    || failure instanceof SSLException);
            // A server may close an idle connection just as it is used again.
            if (dropped && mayRepeat) {
                return send(request, deadline, false);
            }
            throw new UpstreamException(Fault.UNREACHABLE, "cannot reach " + server + ": " + why(failure));
        }
    }

    /** The headers may have come meanwhile, and then only the body can drop the connection. */
    private void abandon(CompletableFuture<HttpResponse<Flow.Publisher<List<ByteBuffer>>>> answer) {
        answer.cancel(true);
        var _ = answer.thenAccept(response -> {
            try (Body unwanted = new Body(server)) {
                response.body().subscribe(unwanted);
            }
        });
    }

    private String why(Throwable failure) {
        boolean unknownHost = Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                .anyMatch(UnresolvedAddressException.class::isInstance);
        return switch (failure) {
            case HttpConnectTimeoutException _ -> "no connection in " + CONNECT_LIMIT.toSeconds() + " s";
            case ConnectException _ -> unknownHost ? "its host is unknown" : "nothing accepts a connection there";
            case SSLException _ -> "TLS failed: " + server.withoutKey(String.valueOf(failure.getMessage()));
            default -> "it closed the connection without an HTTP answer";
        };
    }
}
