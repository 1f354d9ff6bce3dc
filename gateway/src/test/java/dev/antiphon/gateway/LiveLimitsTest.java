package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Who gets in, and what no client can use up. */
class LiveLimitsTest extends LiveTest {
    private static final String SECRETS = "/v1/realtime/client_secrets";
    private static final String REALTIME = "antiphon.gateway.realtime.";

    @Test
    void aKeyOrAClientSecretOpensTheSocketAndTheSecretNothingElse() throws Exception {
        try (Client gateway = rig.gateway(Map.of("antiphon.gateway.api-key", "sesame"))) {
            String request =
                    "{'expires_after':{'anchor':'created_at','seconds':60},'session':{'type':'realtime','instructions':'Be brief.'}}";
            assertError(gateway.post(SECRETS, request), 401, "invalid_api_key", null);
            JsonNode issued = json(gateway.send(
                    gateway.posting(SECRETS, request).header("Authorization", "Bearer sesame"),
                    BodyHandlers.ofByteArray()));
            String secret = issued.path("value").stringValue();
            String prolonged = secret.replaceFirst("\\d+", "99999999999");

            assertThat(status(gateway, builder -> builder)).isEqualTo(401);
            assertThat(status(gateway, builder -> builder.header("Authorization", "Bearer wrong")))
                    .isEqualTo(401);
            assertThat(status(gateway, builder -> builder.header("Authorization", "Bearer sesame")))
                    .isEqualTo(101);
            assertThat(status(gateway, builder -> builder.header("Authorization", "Bearer " + prolonged)))
                    .isEqualTo(401);
            assertError(
                    gateway.send(
                            gateway.posting(SECRETS, "{}").header("Authorization", "Bearer " + secret),
                            BodyHandlers.ofByteArray()),
                    401,
                    "invalid_api_key",
                    null);
            try (LiveClient browser = new LiveClient(
                    gateway,
                    "?model=gpt-realtime",
                    builder -> builder.header("Origin", "https://app.example")
                            .subprotocols("realtime", "openai-insecure-api-key." + secret))) {
                assertThat(browser.socket.getSubprotocol()).isEqualTo("realtime");
                assertThat(browser.session.path("model").stringValue()).isEqualTo("gpt-realtime");
                assertThat(browser.session.path("instructions").stringValue())
                        .isEqualTo(issued.at("/session/instructions").stringValue())
                        .isEqualTo("Be brief.");
            }
        }
    }

    @Test
    void aSecretForABadSessionOrLifetimeIsRefused() throws Exception {
        assertError(
                rig.client.post(SECRETS, "{'expires_after':{'seconds':5}}"),
                400,
                "invalid_value",
                "expires_after.seconds");
        assertError(
                rig.client.post(SECRETS, "{'session':{'instructions':5}}"),
                400,
                "invalid_value",
                "session.instructions");
        assertError(rig.client.get("/v1/realtime"), 426, "upgrade_required", null);
    }

    @Test
    void aForeignPageCannotUseAServerWithoutAKey() throws Exception {
        assertThat(status(rig.client, builder -> builder.header("Origin", "http://" + rig.client.address())))
                .isEqualTo(101);
        assertThat(status(rig.client, builder -> builder.header("Origin", "https://elsewhere.example")))
                .isEqualTo(403);
        assertThat(status(rig.client, builder -> builder.header("Origin", "null")))
                .isEqualTo(403);
        assertError(
                rig.client.send(
                        rig.client.posting(SECRETS, "{}").header("Origin", "https://elsewhere.example"),
                        BodyHandlers.ofByteArray()),
                403,
                "origin_not_allowed",
                null);
    }

    @Test
    void conversationsAndUncommittedAudioAreCappedAndStoppingClosesWith1012() throws Exception {
        LiveClient last;
        try (Client gateway =
                rig.gateway(Map.of(REALTIME + "max-conversations", "1", REALTIME + "max-uncommitted", "10s"))) {
            try (LiveClient only = new LiveClient(gateway)) {
                assertThat(status(gateway, builder -> builder)).isEqualTo(429);
                only.updateInput("'turn_detection':null");
                for (int second = 0; second < 11; second++) {
                    only.append(LiveClient.speech(1000));
                }
                only.error("input_audio_buffer_full");
                only.send("input_audio_buffer.commit", "");
                only.send("response.create", "");
                assertThat(transcript(only.done())).isEqualTo("160000 samples.");
            }
            Rig.await(() -> gateway.counter("conversations_active") == 0);
            last = new LiveClient(gateway);
            last.ask("Hold WAIT on");
            last.next("response.created");
        }
        assertThat(last.done().path("status").stringValue()).isEqualTo("failed");
        assertThat(last.closeCode.get(60, TimeUnit.SECONDS)).isEqualTo(1012);
    }

    @Test
    void aDeadSocketIsClosedAndALiveOneLastsUntilItExpires() throws Exception {
        try (Client gateway = rig.gateway(Map.of(REALTIME + "ping-interval", "700ms", REALTIME + "max-length", "6s"));
                LiveClient quiet = new LiveClient(gateway);
                LiveClient dead = new LiveClient(gateway)) {
            dead.stopReading();
            dead.sync();
            quiet.error("session_expired");
            assertThat(quiet.closeCode.get(60, TimeUnit.SECONDS)).isEqualTo(1000);
            dead.socket.request(Long.MAX_VALUE);
            assertThat(dead.closeCode.get(60, TimeUnit.SECONDS)).isEqualTo(1008);
        }
    }

    @Test
    void aClientThatStopsReadingIsClosedWhileAnotherTalks() throws Exception {
        try (LiveClient stalled = new LiveClient(rig.client)) {
            long cancelled = rig.client.counter("turns_cancelled");
            stalled.stopReading();
            stalled.say("_".repeat(4096));
            live.ask("Still here.");

            assertThat(live.audio(live.done())).isEqualTo(Client.voiced("Still here."));
            Rig.await(() -> rig.client.counter("conversations_active") == 1);
            assertThat(rig.client.counter("turns_cancelled")).isEqualTo(cancelled + 1);
        }
    }

    @Test
    void anAppendOf15MiBIsTakenAndALongerOneRefused() throws Exception {
        live.append(new byte[15 << 20]);
        live.sync();
        live.append(new byte[16 << 20]);
        live.error("request_too_large");
        live.speak(300);

        assertThat(live.next("input_audio_buffer.speech_started")
                        .path("audio_start_ms")
                        .intValue())
                .isBetween(327_000, 328_000);
    }

    @Test
    void shortConversationsLeaveNothingBehindEvenWhenAborted(@TempDir Path folder) throws Exception {
        assertThat(threadDump(folder.resolve("threads"))).contains("\"conversation-");
        converse(60);
        long heap = heapInUse();
        int threads = ManagementFactory.getThreadMXBean().getThreadCount();
        converse(240);

        // The 160 replies that were heard out have 15 MB of audio.
        assertThat(heapInUse() - heap).isLessThan(5L << 20);
        // Pools may grow by a few, but not with each conversation.
        assertThat(ManagementFactory.getThreadMXBean().getThreadCount()).isLessThan(threads + 12);
        live.close();
        Rig.await(() -> !threadDump(folder.resolve("threads")).contains("\"conversation-"));
    }

    private static long heapInUse() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** Virtual threads too. */
    private static String threadDump(Path file) throws IOException {
        Files.deleteIfExists(file);
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        return Files.readString(file);
    }

    private void converse(int conversations) throws Exception {
        for (int i = 0; i < conversations; i++) {
            try (LiveClient caller = new LiveClient(rig.client)) {
                boolean aborts = i % 3 == 0;
                caller.ask(aborts ? "Oh WAIT" : "Two seconds of this.");
                caller.next(aborts ? "response.output_audio_transcript.delta" : "response.done");
            }
        }
        Rig.await(() -> rig.client.counter("conversations_active") == 1 && rig.client.counter("turns_running") == 0);
        rig.awaitIdle();
    }

    /** The status of the handshake. */
    private static int status(Client gateway, UnaryOperator<WebSocket.Builder> handshake) throws InterruptedException {
        try {
            new LiveClient(gateway, "", handshake).close();
            return 101;
        } catch (CompletionException e) {
            return ((WebSocketHandshakeException) e.getCause()).getResponse().statusCode();
        }
    }
}
