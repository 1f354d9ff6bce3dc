package dev.antiphon.gateway;

import static dev.antiphon.gateway.Client.CHAT;
import static dev.antiphon.gateway.Client.chat;
import static dev.antiphon.gateway.Client.json;
import static dev.antiphon.gateway.Client.recording;
import static dev.antiphon.gateway.Client.voiced;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.stage.Service;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.kafka.HandoffWriter;
import dev.antiphon.stage.kafka.Handoffs;
import dev.antiphon.v1.GenerateRequest;
import dev.antiphon.v1.Passage;
import io.grpc.BindableService;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

/** Turns that lose a replica, over real gRPC and Kafka. Each stage has two, each behind a {@link Wire}. */
@Timeout(120)
@ExtendWith(Rig.Shared.class)
class TakeoverTest {
    private static final String ALOUD = "'modalities':['text','audio'],'audio':{'voice':'alloy','format':'pcm16'},";

    private record Wired(Service stage, Rig.Replica replica, Wire wire) {}

    private static final List<Wired> ALL = new ArrayList<>();
    private static Rig rig;
    private static Client client;

    private JsonNode countersBefore;
    private long framesBefore;

    @BeforeAll
    static void start(Rig shared) throws IOException {
        rig = shared;
        Map<String, String> settings = new HashMap<>(Map.of("antiphon.gateway.heartbeat-timeout", "1500ms"));
        settings.put("antiphon.gateway.asrs", two(Service.ASR_SCORER, rig.script::recogniser));
        settings.put("antiphon.gateway.thinkers", two(Service.THINKER, rig.script::thinker));
        settings.put("antiphon.gateway.talkers", two(Service.TALKER, rig.script::talker));
        settings.put("antiphon.gateway.codec2wavs", two(Service.CODEC2WAV, rig.script::codec2wav));
        client = rig.gateway(settings);
    }

    private static String two(Service stage, BiFunction<Calls, Semaphore, BindableService> endpoint)
            throws IOException {
        List<String> addresses = new ArrayList<>();
        while (addresses.size() < 2) {
            Rig.Replica replica = Rig.replica(stage, endpoint);
            ALL.add(new Wired(stage, replica, new Wire(replica.server().getPort())));
            addresses.add(ALL.getLast().wire().address());
        }
        return String.join(",", addresses);
    }

    @AfterAll
    static void stop() throws IOException {
        client.close();
        for (Wired each : ALL) {
            each.wire().close();
            each.replica().close();
        }
    }

    @BeforeEach
    void allAreUp() throws Exception {
        Rig.await(() ->
                json(client.get("/v1/status")).findValues("ready").stream().allMatch(JsonNode::booleanValue));
        countersBefore = json(client.get("/v1/status")).path("counters");
        framesBefore = rig.script.framesSpoken.get();
    }

    @AfterEach
    void nothingIsLeft() throws Exception {
        rig.script.passages = List.of();
        ALL.forEach(each -> each.wire().thaw());
        rig.script.letGo.release(8);
        Rig.await(() -> ALL.stream().allMatch(each -> each.replica().count("active") == 0));
        rig.script.letGo.drainPermits();
    }

    @Test
    void aKilledTalkersSuccessorVoicesTheRestAndWhatTheThinkerWritesLater() throws Exception {
        var reply = later(() -> client.post(CHAT, chat("One two WAIT three four", ALOUD)));
        awaitFrames(7);
        busy(Service.TALKER).wire().cut();
        awaitTakeover("talker");
        rig.script.letGo.release();

        assertSaid(reply.get(), "One two three four");
        assertThat(rig.script.lastSpeak.getAttempt().getAttemptId())
                .isNotEqualTo(rig.script.lastGenerate.getAttempt().getAttemptId());
        assertThat(client.get("/metrics").body())
                .asString(UTF_8)
                .containsPattern("antiphon_failovers_total\\{[^}]*stage=\"talker\"} [1-9]");
    }

    @Test
    void aFrozenTalkerAndAFrozenDecoderAddNothingWhenTheyThaw() throws Exception {
        var reply = later(() -> client.post(CHAT, chat("One WAIT two three WAIT four", ALOUD)));
        awaitFrames(3);
        Wired talker = busy(Service.TALKER);
        Wired decoder = busy(Service.CODEC2WAV);
        talker.wire().freeze();
        decoder.wire().freeze();
        rig.script.letGo.release();
        awaitTakeover("talker");
        awaitTakeover("codec2wav");
        talker.wire().thaw();
        decoder.wire().thaw();
        Rig.await(() -> talker.replica().count("active") + decoder.replica().count("active") == 0);
        rig.script.letGo.release();

        assertSaid(reply.get(), "One two three four");
    }

    @Test
    void aThinkerThatThawsAfterItsRetryAddsNothingToTheSpeech() throws Exception {
        var reply = later(() -> client.post(CHAT, chat(" WAIT Hello there", ALOUD)));
        Rig.await(rig.script.letGo::hasQueuedThreads);
        GenerateRequest first = rig.script.lastGenerate;
        busy(Service.THINKER).wire().freeze();
        Rig.await(() -> rig.script.letGo.getQueueLength() == 2);
        try (HandoffWriter thawed = client.bean(Handoffs.class).open(first.getAttempt(), first.getLane())) {
            thawed.append("Something else altogether.");
            thawed.end().get();
        }
        rig.script.letGo.release(2);

        assertSaid(reply.get(), " Hello there");
        awaitTakeover("thinker");
    }

    @Test
    void aConversationOutlivesItsTalkerAndThenAThinkerLostInMidReply() throws Exception {
        try (LiveClient live = new LiveClient(client)) {
            live.ask("One WAIT two");
            live.next(LiveClient.AUDIO);
            busy(Service.TALKER).wire().cut();
            awaitTakeover("talker");
            rig.script.letGo.release();
            assertThat(live.done().path("status").stringValue()).isEqualTo("completed");
            assertThat(live.events.stream()
                            .filter(event -> event.path("type").stringValue().equals(LiveClient.AUDIO))
                            .mapToInt(event -> bytes(event.path("delta")).length)
                            .sum())
                    .isEqualTo(voiced("One two").length);

            live.ask("Three WAIT four");
            live.next(LiveClient.AUDIO);
            busy(Service.THINKER).wire().cut();
            JsonNode broken = live.done();
            assertThat(broken.path("status").stringValue()).isEqualTo("failed");
            assertThat(broken.at("/status_details/error/message").stringValue())
                    .contains("the reply broke off, since the thinker is unavailable");

            // If no whole word was sent, the two questions are one message, and the thinker waits in it again.
            rig.script.letGo.release(2);
            live.ask("Five");
            JsonNode next = live.done();
            assertThat(next.path("status").stringValue()).isEqualTo("completed");
            assertThat(LiveTest.transcript(next)).endsWith("Five");
        }
    }

    @Test
    void anotherRecogniserHearsTheWholeFileAndNoPassageComesTwice() throws Exception {
        Passage.Builder passage = Passage.newBuilder();
        passage.addSegmentsBuilder().addPiecesBuilder().setText("First.");
        rig.script.passages = List.of(passage.build());
        var reply = later(() -> client.transcribe(recording(), "audio/wav", Map.of("prompt", "WAIT")));
        Rig.await(rig.script.letGo::hasQueuedThreads);
        Wired lost = busy(Service.ASR_SCORER);
        lost.wire().cut();
        awaitTakeover("asr-scorer");
        Rig.await(() -> lost.replica().count("active") == 0);
        rig.script.letGo.release();

        assertThat(json(reply.get()).path("text").stringValue()).isEqualTo("First. 16000 samples.");
    }

    private static Wired busy(Service stage) throws Exception {
        Callable<List<Wired>> busy = () -> ALL.stream()
                .filter(each -> each.stage() == stage && each.replica().count("active") > 0)
                .toList();
        Rig.await(() -> busy.call().size() == 1);
        return busy.call().getFirst();
    }

    private void awaitFrames(int count) throws Exception {
        Rig.await(() -> rig.script.framesSpoken.get() >= framesBefore + count);
    }

    /** Not through the status, which would wait for a frozen replica. */
    private void awaitTakeover(String stage) throws Exception {
        var counter = client.bean(MeterRegistry.class).counter("antiphon.failovers", "stage", stage);
        Rig.await(() ->
                counter.count() > countersBefore.required("failovers_" + stage).longValue());
    }

    private static void assertSaid(HttpResponse<byte[]> reply, String text) {
        JsonNode audio = json(reply).at("/choices/0/message/audio");
        assertThat(audio.path("transcript").stringValue(null))
                .as("%s", json(reply).path("error"))
                .isEqualTo(text);
        assertThat(bytes(audio.path("data"))).isEqualTo(voiced(text));
    }

    private static byte[] bytes(JsonNode base64) {
        return Base64.getDecoder().decode(base64.stringValue());
    }

    private static <T> Future<T> later(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofVirtual().start(task);
        return task;
    }
}
