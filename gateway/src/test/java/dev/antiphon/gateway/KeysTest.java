package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.SPEECH;
import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** One gateway with several keys. Each key is its name after {@code sk-}. */
@Timeout(180)
@ExtendWith(Rig.Shared.class)
class KeysTest {
    private static final String KEYS = "antiphon.gateway.keys.";
    private static final String SECRETS = "/v1/realtime/client_secrets";
    private static final String LIMIT = "rate_limit_exceeded";
    private static final String LASTING = "a=sk-a\nb=sk-b\nslow=sk-slow\nnarrow=sk-narrow\nlone=sk-lone\n";

    private static Rig rig;
    private static Path keyFile;
    private static Client gateway;
    private static int managementPort;

    @BeforeAll
    static void start(Rig shared, @TempDir Path folder) throws Exception {
        rig = shared;
        keyFile = Files.writeString(folder.resolve("keys"), LASTING + "leaver=sk-leaver");
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            managementPort = free.getLocalPort();
        }
        gateway = rig.gateway(Map.of(
                "antiphon.gateway.api-key",
                "sk-default",
                "antiphon.gateway.key-file",
                keyFile.toString(),
                "antiphon.gateway.management-port",
                "" + managementPort,
                KEYS + "slow.requests-per-minute",
                "1",
                KEYS + "narrow.concurrent-turns",
                "1",
                KEYS + "lone.open-sockets",
                "1"));
        Rig.await(() -> gateway.get("/health").statusCode() == 200);
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    private static HttpResponse<byte[]> send(String name, HttpRequest.Builder request) throws Exception {
        return gateway.send(request.header("Authorization", "Bearer sk-" + name), BodyHandlers.ofByteArray());
    }

    private static HttpResponse<byte[]> post(String name, String path, String json) throws Exception {
        return send(name, gateway.posting(path, json));
    }

    private static String secretOf(String name) throws Exception {
        return json(post(name, SECRETS, "{}")).path("value").stringValue();
    }

    private static LiveClient converse(Client with, String bearer) throws InterruptedException {
        return new LiveClient(with, "", builder -> builder.header("Authorization", "Bearer " + bearer));
    }

    private static int handshake(Client with, String bearer) throws InterruptedException {
        try (LiveClient _ = converse(with, bearer)) {
            return 101;
        } catch (CompletionException refused) {
            return statusOf(refused);
        }
    }

    private static int statusOf(Throwable refused) {
        return ((WebSocketHandshakeException) refused.getCause()).getResponse().statusCode();
    }

    @Test
    void aKeyPastItsRateIsToldWhenToComeBackAndOthersGoOn() throws Exception {
        assertThat(post("slow", CHAT, chat("Hi", "")).statusCode()).isEqualTo(200);
        HttpResponse<byte[]> refused = post("slow", CHAT, chat("Hi", ""));

        assertThat(assertError(refused, 429, LIMIT, null)).contains("'slow'", "requests a minute");
        assertThat(refused.headers().firstValueAsLong("Retry-After").orElseThrow())
                .isBetween(2L, 60L);
        assertThat(handshake(gateway, "sk-slow")).isEqualTo(429);
        assertThat(post("a", CHAT, chat("Hi", "")).statusCode()).isEqualTo(200);
    }

    @Test
    void aConversationsTurnCountsAgainstTheKeyOfItsSecretOnEveryRoute() throws Exception {
        try (LiveClient first = converse(gateway, secretOf("narrow"));
                LiveClient second = converse(gateway, "sk-narrow")) {
            first.ask("Hold WAIT on");
            first.next("response.created");
            for (HttpRequest.Builder request : List.of(
                    gateway.posting(CHAT, chat("Hi", "'stream':true,")),
                    gateway.posting(SPEECH, Client.speech("Hi", "pcm")),
                    gateway.uploading("/v1/audio/transcriptions", Client.recording(), "audio/wav", Map.of()))) {
                HttpResponse<byte[]> refused = send("narrow", request);
                assertThat(assertError(refused, 429, LIMIT, null)).contains("concurrent turns");
                assertThat(refused.headers().firstValue("Retry-After")).hasValue("1");
            }
            second.ask("Hi");
            assertThat(second.done().at("/status_details/error/code").stringValue())
                    .isEqualTo(LIMIT);
            assertThat(post("a", CHAT, chat("Hi", "")).statusCode()).isEqualTo(200);

            first.send("response.cancel", "");
            first.done();
            Rig.await(() -> post("narrow", CHAT, chat("Hi", "")).statusCode() == 200);
        }
    }

    @Test
    void bothSocketsAndASecretsCountAsOpenUntilTheyClose() throws Exception {
        String secret = secretOf("lone");
        try (LiveClient _ = converse(gateway, secret)) {
            assertThat(handshake(gateway, secret)).isEqualTo(429);
            assertThat(statusOf(catchThrowable(() -> new SpeechClient(gateway, "Authorization", "Bearer sk-lone"))))
                    .isEqualTo(429);
            assertThat(handshake(gateway, "sk-a")).isEqualTo(101);
        }
        Rig.await(() ->
                catchThrowable(() -> new SpeechClient(gateway, "Authorization", "Bearer sk-lone").close()) == null);
        Rig.await(() -> handshake(gateway, secret) == 101);
    }

    @Test
    void aSecretOpensNoSpeechSocketAndDiesWithItsKey() throws Exception {
        String secret = secretOf("leaver");
        assertThat(statusOf(catchThrowable(() -> new SpeechClient(gateway, "Authorization", "Bearer " + secret))))
                .isEqualTo(401);
        assertThat(handshake(gateway, secret)).isEqualTo(101);

        Files.move(
                Files.writeString(keyFile.resolveSibling("next"), LASTING + "joiner=sk-joiner"),
                keyFile,
                StandardCopyOption.ATOMIC_MOVE);
        Rig.await(() -> post("joiner", SECRETS, "{}").statusCode() == 200);
        assertError(post("leaver", SECRETS, "{}"), 401, "invalid_api_key", null);
        assertThat(handshake(gateway, secret)).isEqualTo(401);
    }

    @Test
    void withoutKeysAnotherGatewaysSecretLetsInOnlyWhoNeededNone() throws Exception {
        String foreign = json(post("a", SECRETS, "{'session':{'instructions':'Be brief.'}}"))
                .path("value")
                .stringValue();
        try (LiveClient program = converse(rig.client, foreign)) {
            assertThat(program.session.path("instructions").stringValue()).isEqualTo("Be brief.");
        }
        Throwable page = catchThrowable(() -> new LiveClient(
                rig.client,
                "",
                builder -> builder.header("Authorization", "Bearer " + foreign).header("Origin", "https://a.example")));
        assertThat(statusOf(page)).isEqualTo(403);
    }

    @Test
    void storedAudioBelongsToTheKeyThatMadeIt() throws Exception {
        String id = json(post("a", CHAT, chat("Hi", "'modalities':['text','audio'],")))
                .at("/choices/0/message/audio/id")
                .stringValue();
        String citing = "{'messages':[{'role':'assistant','audio':{'id':'%s'}},{'role':'user','content':'So'}]}";

        assertThat(post("a", CHAT, citing.formatted(id)).statusCode()).isEqualTo(200);
        HttpResponse<byte[]> others = post("b", CHAT, citing.formatted(id));
        assertThat(others.statusCode()).isEqualTo(400);
        assertThat(json(others).toString().replace(id, "none"))
                .isEqualTo(json(post("b", CHAT, citing.formatted("none"))).toString());
    }

    @Test
    void eachKeyHasOneSaltForAllThatReachesTheThinker() throws Exception {
        post("b", CHAT, chat("Hi", ""));
        String other = rig.script.lastGenerate.getCacheSalt();
        post("a", CHAT, chat("Hi", "'modalities':['text','audio'],"));
        String salt = rig.script.lastGenerate.getCacheSalt();
        assertThat(salt).hasSize(43).isNotEqualTo(other);

        post("a", "/v1/decisions", "{'input':'Hi','questions':[{'type':'predicate','instructions':'Is it?'}]}");
        assertThat(rig.script.lastDecide.getCacheSalt()).isEqualTo(salt);
        String secret = secretOf("a");
        assertThat(secret).doesNotContain(salt);
        try (LiveClient live = converse(gateway, secret)) {
            live.ask("Salted");
            live.done();
            assertThat(rig.script.lastGenerate.toString()).contains("Salted", salt);
            Rig.await(() -> rig.script.lastPrefill != null
                    && rig.script.lastPrefill.getCacheSalt().equals(salt));
        }
    }

    @Test
    void statusAndMetricsAreForAdminsAndTheManagementPortHasNoApi() throws Exception {
        for (String path : List.of("/v1/status", "/metrics", "/v1/%73tatus", "/metrics;x")) {
            assertError(send("a", gateway.request(path)), 403, "permission_denied", null);
            assertThat(send("default", gateway.request(path)).statusCode()).isEqualTo(200);
        }
        for (String path : List.of("/metrics", "/health", "/actuator/health/readiness")) {
            assertThat(gateway.send(management(path), BodyHandlers.discarding()).statusCode())
                    .isEqualTo(200);
        }
        for (String path : List.of("/", "/v1/status", "/v1/models", "/v1/realtime")) {
            assertError(send("default", management(path)), 404, "not_found", null);
        }
    }

    private static HttpRequest.Builder management(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + managementPort + path));
    }

    @Test
    void aStrangersNameIsRefusedWhereNoKeyIsNeeded() throws Exception {
        int keyless = URI.create("http://" + rig.client.address()).getPort();
        int locked = URI.create("http://" + gateway.address()).getPort();
        for (String path : List.of("/", "/v1/status", "/v1/realtime")) {
            assertThat(getAs("name.example", keyless, path))
                    .startsWith("HTTP/1.1 403")
                    .contains("host_not_allowed");
        }
        assertThat(getAs("name.example", managementPort, "/metrics")).startsWith("HTTP/1.1 403");
        assertThat(getAs("gateway", keyless, "/v1/models")).startsWith("HTTP/1.1 200");
        assertThat(getAs("name.example", locked, "/")).startsWith("HTTP/1.1 200");
    }

    private static String getAs(String host, int port, String path) throws Exception {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            String request = "GET %s HTTP/1.1\r\nHost: %s:%d\r\nConnection: close\r\n\r\n".formatted(path, host, port);
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
