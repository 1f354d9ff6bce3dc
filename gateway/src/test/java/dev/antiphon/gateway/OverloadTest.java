package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.SPEECH;
import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.speech;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.antiphon.stage.Service;
import dev.antiphon.stage.flow.Audience;
import java.net.http.HttpResponse;
import java.net.http.WebSocketHandshakeException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

/** More listeners than the talker has time for. */
@Timeout(120)
@ExtendWith(Rig.Shared.class)
class OverloadTest {
    private final Rig rig;

    OverloadTest(Rig rig) {
        this.rig = rig;
    }

    private static Future<HttpResponse<byte[]>> held(Client gateway) {
        var request = new FutureTask<>(() -> gateway.post(CHAT, chat("A WAIT b", "'modalities':['audio'],")));
        Thread.startVirtualThread(request);
        return request;
    }

    @Test
    void newRequestsAndConversationsAreRefusedAndAnOpenConversationGoesFirst() throws Exception {
        Audience oneAndOneWaiting = new Audience(new Audience.Limits(0.001, 1), () -> 0, () -> 0);
        try (Rig.Replica talker = Rig.replica(Service.TALKER, Optional.of(oneAndOneWaiting), rig.script::talker);
                Client gateway = rig.gateway(Map.of("antiphon.gateway.talkers", talker.address()))) {
            Rig.await(() -> gateway.get("/health").statusCode() == 200);
            try (LiveClient open = new LiveClient(gateway);
                    LiveClient silentSoFar = new LiveClient(gateway)) {
                open.ask("Hi");
                open.done();
                var served = held(gateway);
                Rig.await(rig.script.letGo::hasQueuedThreads);
                var waiting = held(gateway);
                Rig.await(() -> oneAndOneWaiting.load().full());

                HttpResponse<byte[]> refused = gateway.post(SPEECH, speech("Hi", "pcm"));
                assertError(refused, 429, "at_capacity", null);
                assertThat(refused.headers().firstValue("Retry-After")).hasValue("1");
                silentSoFar.ask("Hi");
                assertThat(silentSoFar.done().at("/status_details/error/code").stringValue())
                        .isEqualTo("at_capacity");
                JsonNode shown = json(gateway.get("/v1/status")).at("/stages/talker/replicas/0");
                assertThat(shown.at("/load/waiting").intValue()).isEqualTo(1);
                assertThat(shown.at("/bulkhead/streams").intValue()).isEqualTo(2);
                assertThat(shown.at("/breaker/state").stringValue()).isEqualTo("closed");
                assertThat(gateway.get("/metrics").body())
                        .asString(UTF_8)
                        .contains("antiphon_replica_refusals_total{replica=\"" + talker.address()
                                + "\",service=\"gateway\",stage=\"talker\"} 2");
                Throwable noSocket = catchThrowable(() -> new LiveClient(gateway));
                assertThat(((WebSocketHandshakeException) noSocket.getCause())
                                .getResponse()
                                .statusCode())
                        .isEqualTo(429);

                open.ask("Again");
                Rig.await(() -> oneAndOneWaiting.load().waiting() == 2);
                rig.script.letGo.release();
                assertThat(served.get().statusCode()).isEqualTo(200);
                assertThat(open.done().path("status").stringValue()).isEqualTo("completed");
                rig.script.letGo.release();
                assertThat(waiting.get().statusCode()).isEqualTo(200);
            }
        }
    }
}
