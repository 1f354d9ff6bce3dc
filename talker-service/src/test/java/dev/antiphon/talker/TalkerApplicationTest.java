package dev.antiphon.talker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.cpu.CpuDevice;
import dev.antiphon.stage.Compute;
import dev.antiphon.stage.RunningService;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.kafka.HandoffWriter;
import dev.antiphon.stage.kafka.Handoffs;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.kafka.TestKafka;
import dev.antiphon.v1.Attempt;
import dev.antiphon.v1.Credit;
import dev.antiphon.v1.DescribeRequest;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.SpeakAccepted;
import dev.antiphon.v1.SpeakEvent;
import dev.antiphon.v1.SpeakOpen;
import dev.antiphon.v1.SpeakRequest;
import dev.antiphon.v1.StageDescription;
import dev.antiphon.v1.StageGrpc;
import dev.antiphon.v1.StopReason;
import dev.antiphon.v1.TalkerGrpc;
import dev.antiphon.v1.VoiceDescription;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.stub.BlockingClientCall;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The talker over real gRPC and a real broker, with two voices and room for one turn. */
@Timeout(120)
class TalkerApplicationTest {
    private static TestKafka broker;
    private static Compute compute;
    private static RunningService talker;
    private static ManagedChannel channel;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        Path pronunciations = Files.writeString(folder.resolve("words.txt"), "Москва = Moskva");
        broker = new TestKafka();
        compute = new Compute(new ComputePool(1), new CpuDevice());
        Map<String, String> settings = Map.of(
                "antiphon.talker.port",
                "0",
                "antiphon.talker.max-turns",
                "1",
                "antiphon.talker.model",
                TalkerApplication.DEFAULT_MODEL + "," + Fixtures.tinyVoice(),
                "antiphon.talker.pronunciations",
                pronunciations.toString(),
                "antiphon.kafka.address",
                broker.address());
        talker = Service.TALKER.start(TalkerApplication.class, settings, compute);
        channel = Grpc.newChannelBuilderForAddress("127.0.0.1", talker.port(), InsecureChannelCredentials.create())
                .build();
        assertThat(talker.bean(Kafka.class).awaitReady(Duration.ofSeconds(90))).isTrue();
    }

    @AfterAll
    static void stop() throws Exception {
        channel.shutdownNow();
        talker.close();
        compute.close();
        broker.close();
    }

    @Test
    void speaksWhileTextArrivesAndOwesNothingAtTheEnd() throws Exception {
        try (Turn turn = new Turn(SpeakOpen.newBuilder())) {
            turn.text.append("Done 👍. See");
            FrameBatch first = turn.next().getFrames();
            turn.text.append(" you at the harbour");
            turn.text.end().get();
            FrameBatch second = turn.next().getFrames();

            turn.assertAllSpoken();
            assertThat(turn.accepted.getLanguage()).isEqualTo("en");
            assertThat(first.getCodec()).isEqualTo(turn.accepted.getCodec());
            assertThat(first.getLatents().getValues().size()).isEqualTo(first.getFrameCount() * 192 * Float.BYTES);
            assertThat(first.getPauseMs()).isPositive();
            assertThat(first.getSpan().getEnd())
                    .isEqualTo(second.getSpan().getStart())
                    .isEqualTo(8);
            assertThat(second.getSpan().getEnd()).isEqualTo(30);
            assertThat(second.getWordsList())
                    .map(word -> word.getSpan().getStart())
                    .containsExactly(8, 12, 16, 19, 23);
            assertThat(second.getPauseMs()).isZero();
        }
    }

    @Test
    void textWithNothingToSayCompletesWithItsSpan() throws Exception {
        try (Turn turn = new Turn(SpeakOpen.newBuilder())) {
            turn.text.append("…");
            turn.text.end().get();
            FrameBatch batch = turn.next().getFrames();

            assertThat(batch.getFrameCount()).isZero();
            assertThat(batch.getSpan().getEnd()).isEqualTo(1);
            turn.assertAllSpoken();
        }
    }

    @Test
    void outOfCreditItSendsOnlyHeartbeats() throws Exception {
        try (Turn turn =
                new Turn(SpeakOpen.newBuilder().setCredit(Credit.newBuilder().setLimitMs(1)))) {
            turn.text.append("One. Two.");
            turn.text.end().get();
            turn.next();
            for (int beat = 0; beat < 3; beat++) {
                assertThat(turn.call.read().hasHeartbeat()).isTrue();
            }

            turn.call.write(SpeakRequest.newBuilder()
                    .setCredit(Credit.getDefaultInstance())
                    .build());

            assertThat(turn.next().getFrames().getSpan().getEnd()).isEqualTo(9);
        }
    }

    @Test
    void itGoesOnFromALostReplicasBatchesWithTheirSeedAndWithinTheirCredit() throws Exception {
        List<FrameBatch> batches = new ArrayList<>();
        long seed;
        try (Turn turn = new Turn(SpeakOpen.newBuilder())) {
            turn.text.append("One. Two.");
            turn.text.end().get();
            batches.add(turn.next().getFrames());
            batches.add(turn.next().getFrames());
            seed = turn.accepted.getSeed();
        }
        try (Turn turn = new Turn(SpeakOpen.newBuilder()
                .setSeed(seed)
                .setCredit(Credit.newBuilder().setLimitMs(1))
                .addResume(batches.getFirst().toBuilder().clearLatents().clearWords()))) {
            turn.text.append("One. Two.");
            turn.text.end().get();
            for (int beat = 0; beat < 3; beat++) {
                assertThat(turn.call.read().hasHeartbeat()).isTrue();
            }
            turn.call.write(SpeakRequest.newBuilder()
                    .setCredit(Credit.getDefaultInstance())
                    .build());

            assertThat(turn.accepted.getResumed()).isEqualTo(1);
            assertThat(turn.next().getFrames()).isEqualTo(batches.getLast());
            turn.assertAllSpoken();
        }
    }

    @Test
    void whenFullItRefusesUntilATurnIsCancelled() throws Exception {
        try (Turn first = new Turn(SpeakOpen.newBuilder())) {
            first.text.append("Go. " + "This is never finished. ".repeat(200) + "Your code is");
            first.next();

            assertThatThrownBy(() -> new Turn(SpeakOpen.newBuilder())).hasMessageContaining("RESOURCE_EXHAUSTED");
        }
        try (Turn second = new Turn(SpeakOpen.newBuilder())) {
            second.text.append("Good night.");
            second.text.end().get();

            assertThat(second.next().getFrames().getWordsCount()).isEqualTo(2);
            second.assertAllSpoken();
        }
    }

    @Test
    void eachSpeakerOfASecondVoiceHasItsOwnEmbedding() throws Exception {
        List<FrameBatch> batches = new ArrayList<>();
        for (String name : List.of("tiny", "tiny:ash", "tiny:cedar")) {
            try (Turn turn = new Turn(SpeakOpen.newBuilder().setVoice(name).setSpeed(3))) {
                turn.text.append("Hello.");
                turn.text.end().get();
                batches.add(turn.next().getFrames());
                assertThat(turn.accepted.getVoice()).isEqualTo(name);
            }
        }

        FrameBatch first = batches.getFirst();
        assertThat(first.getCodec()).startsWith("piper/tiny/");
        assertThat(first.getLatents().getChannels()).isEqualTo(6);
        assertThat(first.getFrameMs() * first.getTempo()).isCloseTo(0.75, within(1e-6));
        assertThat(first.getLatents().getSpeaker())
                .hasSize(5 * Float.BYTES)
                .isEqualTo(batches.get(1).getLatents().getSpeaker())
                .isNotEqualTo(batches.get(2).getLatents().getSpeaker());
    }

    @Test
    void itNamesEachVoicesWeightsAndItsDictionaryOnlyByAHash() throws InterruptedException {
        var stage = StageGrpc.newBlockingStub(channel);
        while (stage.describe(DescribeRequest.getDefaultInstance()).getWeightsPending()) {
            Thread.sleep(10);
        }
        StageDescription said = stage.describe(DescribeRequest.getDefaultInstance());

        assertThat(said.getWeightsMap()).containsOnlyKeys("en_US-ljspeech-medium.onnx", "tiny.onnx");
        assertThat(said.getSettingsMap())
                .containsOnlyKeys(
                        "threads", "runtime", "precision", "vector_lanes", "espeak_ng", "pronunciations_sha256");
    }

    @Test
    void itDescribesItsVoicesAndRefusesOthers() {
        List<VoiceDescription> voices = StageGrpc.newBlockingStub(channel)
                .describe(DescribeRequest.getDefaultInstance())
                .getVoicesList();

        assertThat(voices).map(VoiceDescription::getSampleRate).containsExactly(22_050, 16_000);
        assertThat(voices.getLast().getSpeakersList()).containsExactly("ash", "birch", "cedar");
        assertThatThrownBy(() -> new Turn(SpeakOpen.newBuilder().setVoice("tiny:oak")))
                .hasMessageStartingWith("NOT_FOUND")
                .hasMessageContaining("en_US-ljspeech-medium,tiny");
    }

    @Test
    void aLanguageOtherThanTheVoicesIsRefused() throws Exception {
        new Turn(SpeakOpen.newBuilder().setLanguage("en")).close();

        assertThatThrownBy(() -> new Turn(SpeakOpen.newBuilder().setLanguage("zh")))
                .hasMessage("INVALID_ARGUMENT: the voice en_US-ljspeech-medium speaks the language en, not zh");
    }

    @Test
    void anImpossibleSpeedIsRefused() {
        assertThatThrownBy(() -> new Turn(SpeakOpen.newBuilder().setSpeed(Float.NaN)))
                .hasMessage("INVALID_ARGUMENT: speed must be from 0.25 to 4, but is NaN");
    }

    @Test
    void aWholeTextInAnotherScriptIsRefusedBeforeAnyOfItIsSpoken() throws Exception {
        try (Turn turn = new Turn(SpeakOpen.newBuilder().setWholeText(true))) {
            turn.text.append("This much is English. And this. Привет.");
            turn.text.end().get();

            assertThatThrownBy(turn::next)
                    .hasMessageStartingWith(
                            "INVALID_ARGUMENT: the voice en_US-ljspeech-medium cannot speak the Cyrillic script");
        }
    }

    @Test
    void theServersPronunciationsAndTheTurnsBothReachTheVoice() throws Exception {
        try (Turn turn = new Turn(SpeakOpen.newBuilder().setWholeText(true).putPronunciations("мир", "meer"))) {
            turn.text.append("Москва, мир.");
            turn.text.end().get();

            assertThat(turn.next().getFrames().getWordsList())
                    .hasSize(2)
                    .allMatch(word -> word.getEndFrame() > word.getStartFrame());
        }
    }

    private static final class Turn implements AutoCloseable {
        final BlockingClientCall<SpeakRequest, SpeakEvent> call =
                TalkerGrpc.newBlockingV2Stub(channel).speak();
        final SpeakAccepted accepted;
        final HandoffWriter text;

        Turn(SpeakOpen.Builder open) throws Exception {
            Attempt attempt = Attempt.newBuilder()
                    .setTurnId("turn")
                    .setAttemptId(UUID.randomUUID().toString())
                    .build();
            call.write(
                    SpeakRequest.newBuilder().setOpen(open.setAttempt(attempt)).build());
            accepted = next().getAccepted();
            text = talker.bean(Handoffs.class).open(attempt, accepted.getLane());
        }

        /** Null at the stream's end. */
        SpeakEvent next() throws Exception {
            SpeakEvent event = call.read();
            return event != null && event.hasHeartbeat() ? next() : event;
        }

        void assertAllSpoken() throws Exception {
            assertThat(next().getStop().getReason()).isEqualTo(StopReason.STOP_REASON_ALL_SPOKEN);
            assertThat(next()).isNull();
        }

        /** Returns once the talker has let the turn go. */
        @Override
        public void close() {
            text.close();
            call.cancel("the test is done with it", null);
            while (talker.bean(Calls.class).counters().get("calls_active") > 0) {
                LockSupport.parkNanos(1_000_000);
            }
        }
    }
}
