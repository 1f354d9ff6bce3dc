package dev.antiphon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.gateway.grpc.Replicas;
import dev.antiphon.stage.Compute;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.Platform;
import dev.antiphon.stage.RunningService;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.tls.GrpcTls;
import dev.antiphon.stage.tls.PemFile;
import dev.antiphon.stage.tls.Tls;
import dev.antiphon.testing.Authority;
import io.grpc.BindableService;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.context.annotation.Bean;

/** A gateway with TLS on both sides, and a thinker that is started as the real ones are. */
@Timeout(240)
@ExtendWith(Rig.Shared.class)
class TlsTest {
    private static Rig rig;
    private static Path folder;
    private static Authority authority;
    private static Authority.Issued front;
    private static Compute compute;
    private static RunningService thinker;
    private static Client gateway;
    private static int port;

    static final class ScriptedThinker {
        @Bean
        BindableService endpoint(Calls calls) {
            return rig.script.thinker(calls, new Semaphore(8));
        }

        @Bean
        Description description() {
            return new Description(
                    new Description.Model("sealed", "", Map.of()), new Platform("cpu", "", Map.of()), Map::of);
        }
    }

    @BeforeAll
    static void start(Rig shared, @TempDir Path files) throws Exception {
        rig = shared;
        folder = files;
        authority = new Authority(folder, "ca");
        front = authority.issue("gateway", "IP:127.0.0.1");
        Map<String, String> settings =
                new HashMap<>(authority.issue("thinker", "DNS:localhost").grpcSettings());
        settings.put("antiphon.thinker.port", "0");
        settings.put("antiphon.kafka.address", rig.kafkaAddress());
        settings.put("antiphon.kafka.prefix", "test");
        compute = new Compute(new ComputePool(1), new CpuDevice());
        thinker = Service.THINKER.start(ScriptedThinker.class, settings, compute);

        settings.putAll(front.grpcSettings());
        settings.putAll(front.gatewaySettings());
        settings.put("antiphon.gateway.thinkers", "localhost:" + thinker.port());
        gateway = rig.gateway(settings);
        port = URI.create("https://" + gateway.address()).getPort();
        Rig.await(() -> gateway.bean(GrpcStages.class).thinkerModel().isPresent());
    }

    @AfterAll
    static void stop() {
        gateway.close();
        thinker.close();
        compute.close();
    }

    private static SSLContext trusting() {
        return Tls.trusting(new PemFile("authority", authority.certificate()));
    }

    private static SSLSocket connect() throws Exception {
        return (SSLSocket) trusting().getSocketFactory().createSocket("127.0.0.1", port);
    }

    @Test
    void aTurnAndASocketPassBothAndPlainHttpDoesNot() throws Exception {
        try (HttpClient https = HttpClient.newBuilder().sslContext(trusting()).build()) {
            HttpRequest chat = gateway.posting(Client.CHAT, Client.chat("Sealed", ""))
                    .uri(URI.create("https://" + gateway.address() + Client.CHAT))
                    .header("Origin", "https://" + gateway.address())
                    .build();
            assertThat(https.send(chat, BodyHandlers.ofString()).body()).contains("\"content\":\"Sealed\"");
            https.newWebSocketBuilder()
                    .buildAsync(URI.create("wss://" + gateway.address() + "/v1/realtime"), new WebSocket.Listener() {})
                    .join()
                    .abort();
        }
        assertThat(gateway.get("/health").body()).asString(UTF_8).contains("requires TLS");
    }

    @Test
    void hangingUpCancelsTheTurn() throws Exception {
        Calls calls = thinker.bean(Calls.class);
        String body = Client.chat("Hold WAIT on", "").replace('\'', '"');
        try (SSLSocket socket = connect()) {
            String head = "POST " + Client.CHAT + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + body.length();
            socket.getOutputStream().write((head + "\r\n\r\n" + body).getBytes(UTF_8));
            Rig.await(() -> calls.counters().get("calls_active") == 1);
        }
        Rig.await(() -> calls.counters().get("calls_cancelled") == 1);
    }

    @Test
    void aRenewedCertificateIsShownWithoutARestart() throws Exception {
        authority.issue("gateway", "IP:127.0.0.1,DNS:renewed.example");
        Rig.await(() -> {
            try (SSLSocket socket = connect()) {
                var shown = (X509Certificate) socket.getSession().getPeerCertificates()[0];
                return shown.getSubjectAlternativeNames().toString().contains("renewed.example");
            }
        });
    }

    @Test
    void eachHandshakeThatFailsIsExplained() throws Exception {
        String byName = "localhost:" + thinker.port();
        Authority.Issued stranger = new Authority(folder, "other").issue("stranger", "DNS:localhost");
        var trustingUs = new Authority.Issued(stranger.certificate(), stranger.privateKey(), authority.certificate());

        awaitProblem(front.grpcSettings(), thinker.address(), "its certificate is for another name");
        awaitProblem(stranger.grpcSettings(), byName, "not signed by a trusted authority");
        awaitProblem(trustingUs.grpcSettings(), byName, "it refuses this side's certificate");
        awaitProblem(front.grpcSettings(), rig.thinker.address(), "it does not speak TLS");
        awaitProblem(Map.of(), byName, "antiphon.grpc.tls");
    }

    private static void awaitProblem(Map<String, String> settings, String address, String words) throws Exception {
        var credentials = GrpcTls.credentials(new Binder(new MapConfigurationPropertySource(settings)));
        try (var stages = new GrpcStages(_ -> List.of(address), Map.of(), new Replicas.Options(credentials, 1))) {
            String problems = "";
            // A refusal may be overtaken by the closing of its connection.
            for (int tries = 0; tries < 50 && !problems.contains(words); tries++, Thread.sleep(20)) {
                stages.refresh();
                assertThat(stages.thinkerModel()).isEmpty();
                problems = stages.replicas().get(1).all().stream()
                        .map(replica -> replica.health().problem())
                        .toList()
                        .toString();
            }
            assertThat(problems).contains(words);
        }
    }
}
