package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.http.HttpResponse;
import java.net.http.WebSocketHandshakeException;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** A gateway that has been told to stop. */
@Timeout(120)
@ExtendWith(Rig.Shared.class)
class DrainTest {
    private static final String TIMEOUT = "antiphon.gateway.drain-timeout";
    private static final String GRACE = "antiphon.gateway.socket-grace";

    private final Rig rig;

    DrainTest(Rig rig) {
        this.rig = rig;
    }

    @Test
    void itFinishesItsTurnsRefusesOthersAndClosesEachSocketBetweenTurns() throws Exception {
        try (Client gateway = rig.gateway(Map.of(TIMEOUT, "10m", GRACE, "0s"))) {
            Rig.await(() -> gateway.get("/health").statusCode() == 200);
            LiveClient idle = new LiveClient(gateway);
            LiveClient busy = new LiveClient(gateway);
            SpeechClient dictating = new SpeechClient(gateway);
            busy.ask("A WAIT b");
            dictating.say("Hi");
            dictating.command("flush");
            dictating.until("speech.flushed");
            var request = new FutureTask<HttpResponse<byte[]>>(() -> gateway.post(CHAT, chat("C WAIT d", "")));
            Thread.startVirtualThread(request);
            Rig.await(() -> rig.script.letGo.getQueueLength() == 2);

            Thread drain = gateway.drain();
            assertThat(idle.closeCode.get()).isEqualTo(1012);
            assertThat(gateway.get("/health").statusCode()).isEqualTo(503);
            assertThat(gateway.get("/actuator/health/readiness").statusCode()).isEqualTo(503);
            assertThat(gateway.get("/actuator/health/liveness").statusCode()).isEqualTo(200);
            assertError(gateway.post(CHAT, chat("Hi", "")), 503, "stopping", null);
            assertThatThrownBy(() -> new LiveClient(gateway)).hasCauseInstanceOf(WebSocketHandshakeException.class);
            assertThat(drain.isAlive()).isTrue();

            rig.script.letGo.release(2);
            assertThat(json(request.get()).at("/choices/0/message/content").stringValue())
                    .isEqualTo("C d");
            assertThat(busy.done().path("status").stringValue()).isEqualTo("completed");
            assertThat(busy.closeCode.get()).isEqualTo(1012);
            dictating.say(" there");
            dictating.command("end");
            dictating.until("speech.audio.done");
            assertThat(dictating.awaitClose()).isEqualTo(1012);
            drain.join();
        }
    }

    @Test
    void aConversationGoesOnThroughItsGraceUntilTheTimeout() throws Exception {
        LiveClient live;
        try (Client gateway = rig.gateway(Map.of(TIMEOUT, "200ms", GRACE, "10m"))) {
            Rig.await(() -> gateway.get("/health").statusCode() == 200);
            live = new LiveClient(gateway);

            gateway.drain().join();
            live.ask("Hi");
            assertThat(live.done().path("status").stringValue()).isEqualTo("completed");
        }
        assertThat(live.closeCode.get()).isEqualTo(1012);
    }
}
