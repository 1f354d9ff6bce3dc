package dev.antiphon.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.cpu.CpuDevice;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.web.server.WebServer;
import org.springframework.boot.web.server.context.WebServerApplicationContext;

class ServiceTest {
    @AutoClose
    private final Compute compute = new Compute(new ComputePool(1), new CpuDevice());

    private RunningService start(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(Map.of("antiphon.codec2wav.port", "0"));
        all.putAll(settings);
        return Service.CODEC2WAV.start(EchoApplication.class, all, compute);
    }

    @Test
    void twoCopiesRunSideBySideAndLeaveTheSharedPoolOpen() {
        try (RunningService first = start(Map.of());
                RunningService second = start(Map.of())) {
            assertThat(first.port()).isNotEqualTo(second.port());
            assertThat(second.bean(ComputePool.class)).isSameAs(compute.pool());
            ManagedChannel channel = ManagedChannelBuilder.forAddress("127.0.0.1", second.port())
                    .usePlaintext()
                    .build();
            assertThat(HealthGrpc.newBlockingStub(channel)
                            .check(HealthCheckRequest.getDefaultInstance())
                            .getStatus())
                    .isEqualTo(ServingStatus.SERVING);
            channel.shutdownNow();
        }
        assertThat(compute.pool().call(Urgency.NORMAL, () -> false, () -> 7)).isEqualTo(7);
    }

    @Test
    void aManagementPortServesProbesAndMetrics() throws Exception {
        try (RunningService stage = start(Map.of("antiphon.codec2wav.management-port", "0"));
                HttpClient http = HttpClient.newHttpClient()) {
            WebServer server = ((WebServerApplicationContext) stage.context()).getWebServer();
            Map<String, String> expected = Map.of(
                    "/actuator/health/liveness", "UP",
                    "/actuator/health/readiness", "UP",
                    "/metrics", "antiphon_stage_chunks_total{service=\"codec2wav\"} 0");
            for (Map.Entry<String, String> route : expected.entrySet()) {
                URI uri = URI.create("http://127.0.0.1:" + server.getPort() + route.getKey());
                HttpResponse<String> reply =
                        http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
                assertThat(reply.body()).contains(route.getValue());
                assertThat(reply.statusCode()).isEqualTo(200);
            }
        }
    }

    @Test
    void namesAPortInUse() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> start(Map.of("antiphon.codec2wav.port", "" + taken.getLocalPort())))
                    .isInstanceOf(StartException.class)
                    .hasMessage("codec2wav cannot start: port %d on 127.0.0.1 is already in use", taken.getLocalPort());
        }
    }

    @Test
    void namesAWrongModel() {
        assertThatThrownBy(() -> start(Map.of("antiphon.codec2wav.model", "nobody/nothing")))
                .hasMessage("codec2wav cannot start: there is no model named nobody/nothing");
    }

    @Test
    void namesABadSetting() {
        assertThatThrownBy(() -> start(Map.of("antiphon.codec2wav.port", "many")))
                .hasMessageStartingWith("codec2wav cannot start: bad setting antiphon.codec2wav.port")
                .hasMessageContaining("many");
    }
}
