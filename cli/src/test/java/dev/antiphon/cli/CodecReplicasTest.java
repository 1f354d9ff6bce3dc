package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.gateway.GatewayApplication;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.QwenTtsFiles;
import dev.antiphon.stage.Compute;
import dev.antiphon.stage.RunningService;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.testing.Fixtures;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real gateway, broker, Qwen3-TTS talker and codec2wav, with the tiny random checkpoint. */
@Timeout(300)
class CodecReplicasTest {
    private static final int FRAME_BYTES = 1920 * 2;
    private static final String TEXT = "The ferry leaves at noon, and comes back before it is dark.";
    private static final List<AutoCloseable> OWNED = new ArrayList<>();

    private static Broker broker;
    private static Compute compute;
    private static RunningService talker;

    @BeforeAll
    static void start(@TempDir Path folder) {
        broker = own(new Broker(folder.resolve("kafka"), 0));
        broker.start();
        compute = own(Compute.open(2, "cpu"));
        talker = start(Stage.TALKER, Fixtures.tinyQwenTts());
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable owned : OWNED.reversed()) {
            owned.close();
        }
    }

    @Test
    void speechThatLosesItsReplicaIsTheSameToTheByte() throws Exception {
        int port = start(Stage.CODEC2WAV, Fixtures.tinyQwenTts()).port();
        AtomicLong bytesLeft = new AtomicLong();
        Api api = gateway(own(new BreakingLine(port, bytesLeft)).address() + ","
                + own(new BreakingLine(port, bytesLeft)).address());
        byte[] unbroken = api.say(TEXT, Map.of("seed", 1)).pcm();
        assertThat(unbroken.length).as("longer than the codec's context").isGreaterThan(36 * FRAME_BYTES);

        api.status();
        bytesLeft.set(unbroken.length - 6L * FRAME_BYTES);
        assertThat(api.say(TEXT, Map.of("seed", 1)).pcm()).isEqualTo(unbroken);
        assertThat(bytesLeft.get()).as("a connection broke").isNegative();
    }

    @Test
    void speechThatLosesItsTalkerIsTheSameToTheByte() throws Exception {
        AtomicLong bytesLeft = new AtomicLong();
        Api api = gateway(
                own(new BreakingLine(talker.port(), bytesLeft)).address() + ","
                        + own(new BreakingLine(talker.port(), bytesLeft)).address(),
                start(Stage.CODEC2WAV, Fixtures.tinyQwenTts()).address());
        byte[] unbroken = api.say(TEXT, Map.of("seed", 1)).pcm();

        // The lines also carry the gateway's questions about health, and may break in one of those.
        for (int tries = 0; api.status().at("/counters/failovers_talker").asInt() == 0; tries++) {
            assertThat(tries).isLessThan(30);
            bytesLeft.set(400);
            assertThat(api.say(TEXT, Map.of("seed", 1)).pcm()).isEqualTo(unbroken);
            bytesLeft.set(0);
        }
    }

    @Test
    void aCodec2wavWithAnotherCodecIsRefusedWithBothNames() throws Exception {
        Api api = gateway(start(Stage.CODEC2WAV, Fixtures.tinyVoice()).address());
        String made = QwenTtsFiles.find(
                        ModelStore.fromEnvironment(), Fixtures.tinyQwenTts().toString())
                .orElseThrow()
                .codec();

        assertThat(api.status().path("problem").asString()).contains(made, "piper/tiny/");
        assertThat(health(api)).contains("codec2wav").doesNotContain("talker");
        assertThatThrownBy(() -> api.say(TEXT)).hasMessageContainingAll(made, "piper/tiny/");
    }

    private static String health(Api api) throws Exception {
        try (HttpClient client = HttpClient.newHttpClient()) {
            return client.send(
                            HttpRequest.newBuilder(api.url().resolve("/health")).build(), BodyHandlers.ofString())
                    .body();
        }
    }

    private static RunningService start(Stage stage, Path model) {
        Map<String, String> settings = Map.of(
                Settings.KAFKA,
                broker.address(),
                stage.service.prefix() + ".port",
                "0",
                stage.modelSetting(),
                model.toString());
        return own(stage.service.start(stage.application, settings, compute));
    }

    private static Api gateway(String codec2wavs) throws InterruptedException {
        return gateway(talker.address(), codec2wavs);
    }

    /** Its other stages are left out: nothing can listen on port 0. */
    private static Api gateway(String talkers, String codec2wavs) throws InterruptedException {
        Map<String, String> settings = Map.ofEntries(
                Map.entry(Settings.KAFKA, broker.address()),
                Map.entry("antiphon.gateway.port", "0"),
                Map.entry("antiphon.gateway.vad", "adaptive"),
                Map.entry("antiphon.gateway.heartbeat-timeout", "30s"),
                Map.entry(Stage.THINKER.replicasSetting, Ports.LOOPBACK + ":0"),
                Map.entry(Stage.ASR_SCORER.replicasSetting, Ports.LOOPBACK + ":0"),
                Map.entry(Stage.TALKER.replicasSetting, talkers),
                Map.entry(Stage.CODEC2WAV.replicasSetting, codec2wavs));
        RunningService gateway = own(Service.GATEWAY.start(GatewayApplication.class, settings, null));
        for (RunningService service : List.of(gateway, talker)) {
            assertThat(service.bean(Kafka.class).awaitReady(Duration.ofMinutes(2)))
                    .isTrue();
        }
        return new Api(URI.create("http://" + gateway.address()), null);
    }

    private static <T extends AutoCloseable> T own(T resource) {
        OWNED.add(resource);
        return resource;
    }
}
