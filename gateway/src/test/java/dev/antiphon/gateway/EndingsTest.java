package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.SPEECH;
import static dev.antiphon.gateway.Client.assertError;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.chunks;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.speech;
import static dev.antiphon.gateway.Client.tree;
import static dev.antiphon.gateway.Client.voiced;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.stage.Service;
import dev.antiphon.v1.Ending;
import dev.antiphon.v1.SpokenTurn;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
@ExtendWith(Rig.Shared.class)
class EndingsTest {
    private final Rig rig;

    EndingsTest(Rig rig) {
        this.rig = rig;
    }

    /** Whichever way a turn ended, it holds no slot afterwards. */
    @AfterEach
    void nothingIsLeftRunning() throws Exception {
        rig.awaitIdle();
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void hangingUpCancelsEveryStageAndEndsTheTurnOnce(boolean stream) throws Exception {
        rig.awaitIdle();
        long turns = rig.client.counter("turns_cancelled");
        long before = cancelledCalls();
        long spoken = rig.script.framesSpoken.get();
        try (Socket _ = rig.client.postAndStall(
                CHAT, chat("Hello. WAIT", "'modalities':['audio'], 'stream':" + stream + ","))) {
            Rig.await(() -> rig.script.framesSpoken.get() == spoken + 6 && rig.codec2wav.count("active") == 1);
        }
        rig.awaitIdle();

        assertThat(cancelledCalls()).isEqualTo(before + 3);
        assertThat(rig.client.counter("turns_cancelled")).isEqualTo(turns + 1);
    }

    private long cancelledCalls() {
        return Stream.of(rig.thinker, rig.talker, rig.spareTalker, rig.codec2wav)
                .mapToLong(replica -> replica.count("cancelled"))
                .sum();
    }

    @Test
    void aListenerWhoStopsReadingHoldsBackOnlyItsOwnTurnAndLosesNothing() throws Exception {
        long before = rig.script.framesSpoken.get();
        try (Socket slow = rig.client.postAndStall(SPEECH, speech("a".repeat(3000), "pcm"))) {
            Rig.await(() -> rig.script.framesSpoken.get() >= before + 100);
            assertThat(rig.client.post(SPEECH, speech("Quick.", "pcm")).body()).isEqualTo(voiced("Quick."));
            // Longer than a stage may be silent.
            Thread.sleep(4000);
            // The system's socket buffers take a few of the 14 MB.
            assertThat(rig.script.framesSpoken.get() - before).isLessThan(2000);

            byte[] all = slow.getInputStream().readAllBytes();
            assertThat(all.length).isGreaterThan(3000 * 4800);
            assertThat(all).endsWith("\r\n0\r\n\r\n".getBytes(UTF_8));
        }
    }

    @Test
    void aFullReplicaIsPassedOverAndWhenAllAreFullTheClientIsToldToRetry() throws Exception {
        rig.awaitIdle();
        int slots = rig.talker.slots().drainPermits();
        long refused = rig.talker.count("refused");
        try {
            while (rig.talker.count("refused") == refused) {
                assertThat(rig.client.post(SPEECH, speech("Hi", "pcm")).body()).isEqualTo(voiced("Hi"));
            }
            rig.spareTalker.slots().acquire(slots);
            HttpResponse<byte[]> response = rig.client.post(SPEECH, speech("Hi", "pcm"));
            rig.spareTalker.slots().release(slots);

            assertThat(assertError(response, 429, "at_capacity", null)).contains("talker is full");
            assertThat(response.headers().firstValue("Retry-After")).hasValue("1");
        } finally {
            rig.talker.slots().release(slots);
        }
    }

    @Test
    void aFailureHasItsStatusOrElseEndsTheStreamWithAnError() throws Exception {
        assertThat(assertError(
                        rig.client.post(CHAT, chat("Well CRASH", "'modalities':['audio'],")),
                        500,
                        "stage_failed",
                        null))
                .isEqualTo("the thinker failed: out of pages");

        HttpResponse<byte[]> streamed = rig.client.post(CHAT, chat("Well CRASH", "'stream':true,"));
        assertThat(chunks(streamed).getLast().at("/error/message").stringValue())
                .contains("out of pages");
        assertThat(new String(streamed.body(), UTF_8)).doesNotContain("[DONE]");
    }

    @Test
    void speechThatLosesItsDecoderBreaksOffAndIsScoredAsFailed() throws Exception {
        try (Rig.Replica doomed = Rig.replica(Service.CODEC2WAV, rig.script::codec2wav);
                Client client = rig.gateway(Map.of("antiphon.gateway.codec2wavs", doomed.address()))) {
            Rig.await(() -> client.get("/health").statusCode() == 200);
            HttpResponse<InputStream> response =
                    client.send(client.posting(SPEECH, speech("a".repeat(4000), "wav")), BodyHandlers.ofInputStream());
            assertThat(response.body().readNBytes(10_000)).hasSize(10_000);
            doomed.server().shutdownNow();

            assertThatThrownBy(() -> response.body().transferTo(OutputStream.nullOutputStream()))
                    .isInstanceOf(IOException.class);
            SpokenTurn spoken = rig.spokenTurn(
                            response.headers().firstValue("X-Antiphon-Turn-Id").orElseThrow())
                    .getFirst();
            assertThat(spoken.getEnding()).isEqualTo(Ending.ENDING_FAILED);
            assertThat(spoken.getText()).hasSizeBetween(2, 3999);

            Rig.await(() -> client.get("/health").statusCode() == 503);
            assertThat(json(client.get("/health")).path("waiting_for")).isEqualTo(tree("['codec2wav']"));
            assertThat(assertError(client.post(SPEECH, speech("Hi", "wav")), 503, "stage_unavailable", null))
                    .contains("codec2wav");
        }
    }
}
