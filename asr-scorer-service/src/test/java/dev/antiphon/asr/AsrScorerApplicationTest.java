package dev.antiphon.asr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.antiphon.audio.Pcm16;
import dev.antiphon.stage.RunningService;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.kafka.RecordFormat;
import dev.antiphon.v1.AlignmentStep;
import dev.antiphon.v1.Ending;
import dev.antiphon.v1.RecogniserGrpc;
import dev.antiphon.v1.ScoredTurn;
import dev.antiphon.v1.SpeechStop;
import dev.antiphon.v1.SpokenTurn;
import dev.antiphon.v1.StopReason;
import dev.antiphon.v1.TranscribeEvent;
import dev.antiphon.v1.TranscribeOptions;
import dev.antiphon.v1.TranscribeRequest;
import dev.antiphon.v1.Transcript;
import dev.antiphon.v1.Unit;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.stub.BlockingClientCall;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The whole service, with real weights, gRPC and Kafka. */
@Timeout(180)
class AsrScorerApplicationTest {
    /** Odd, so that pieces end in the middle of a sample. */
    private static final int PIECE_BYTES = 40_001;

    private static TestBroker broker;
    private static RunningService service;
    private static ManagedChannel channel;

    private final Clip clip = Clip.clear();

    @BeforeAll
    static void start() throws Exception {
        broker = new TestBroker();
        broker.publish(turn("before the group existed", "Hello there."));
        service = Service.ASR_SCORER.start(
                AsrScorerApplication.class,
                Map.of(
                        "antiphon.device", "cpu",
                        "antiphon.kafka.address", broker.kafka().address(),
                        "antiphon.kafka.prefix", TestBroker.PREFIX,
                        "antiphon.asr.port", "0",
                        "antiphon.asr.max-audio", "10s",
                        "antiphon.asr.part-timeout", "5s"),
                null);
        channel = ManagedChannelBuilder.forAddress("127.0.0.1", service.port())
                .usePlaintext()
                .build();
    }

    @AfterAll
    static void stop() throws Exception {
        channel.shutdownNow();
        service.close();
        broker.close();
    }

    @Test
    void theRecogniserAndTheScorerHearEveryWordOfClearSpeech() throws Exception {
        speak("whole", clip.text().replace(".", "…"));
        Transcript transcript = transcribe("", Pcm16.toBytes(clip.samples()));
        assertThat(transcript.getLanguage()).isEqualTo("en");
        assertThat(transcript.getText().replace(",", "")).isEqualTo(clip.text().replace(",", ""));

        ScoredTurn score = score("whole");
        assertThat(score.getTranscript()).isEqualTo(transcript.getText());
        assertThat(transcribe(TranscribeOptions.newBuilder().setAsScorer(true), Pcm16.toBytes(clip.samples())))
                .isEqualTo(transcript);
        assertThat(score.hasWer()).isTrue();
        assertThat(score.getWer()).isZero();
        assertThat(score.getEnding()).isEqualTo(Ending.ENDING_COMPLETED);
        assertThat(score.getScorerModel()).isEqualTo(AsrScorerApplication.DEFAULT_MODEL);
    }

    @Test
    void noticesWordsThatWereNeverSpoken() throws Exception {
        speak("cut", clip.text() + " Good night.");
        ScoredTurn score = score("cut");
        assertThat(score.getTailCut()).isTrue();
        assertThat(score.getDeletions()).isEqualTo(2);
        assertThat(score.getWer()).isEqualTo(2.0 / score.getReferenceWords());
    }

    @Test
    void whatFollowsTheLastWholeWordOfAnInterruptedTurnIsNotHeard() throws Exception {
        byte[] pcm = Pcm16.toBytes(clip.samples());
        broker.publish(
                turn("interrupted", "").setVoicedMs(0).setSampleRate(16_000).setPcm(ByteString.copyFrom(pcm)));
        assertThat(score("interrupted").getUnscoredReason()).isEmpty();
        assertThat(score("interrupted").getTranscript()).isEmpty();
    }

    @Test
    void speechWithoutTextIsAddedSpeechAndHasNoRate() throws Exception {
        speak("invented", "");
        assertThat(score("invented").getAddedSpeech()).isTrue();
        assertThat(score("invented").hasWer()).isFalse();
    }

    @Test
    void aFreshGroupScoresWhatCameBeforeIt() throws Exception {
        assertThat(score("before the group existed").getDeletions()).isEqualTo(2);
    }

    @Test
    void aTurnThatCannotBeScoredSaysWhy() throws Exception {
        ByteString pcm = ByteString.copyFrom(new byte[200_000]);
        broker.publish(turn("incomplete", "Hello.").setPartCount(2));
        broker.publish(turn("no rate", "Hello.").setPcm(pcm));
        broker.publish(turn("long", "Hello.").setPcm(pcm).setSampleRate(8_000));
        broker.publish(turn("foreign", "Hello.").setLanguage("tlh"));

        assertThat(score("incomplete").getUnscoredReason()).isEqualTo("only 1 of its 2 parts arrived");
        assertThat(score("incomplete").getText()).isEqualTo("Hello.");
        assertThat(score("incomplete").hasWer()).isFalse();
        assertThat(score("incomplete").getExpired()).isTrue();
        assertThat(score("foreign").getExpired()).isFalse();
        assertThat(score("no rate").getUnscoredReason()).contains("0 Hz");
        assertThat(score("long").getUnscoredReason()).contains("max-audio");
        assertThat(score("foreign").getUnscoredReason()).contains("'tlh'");
    }

    @Test
    void aTurnThatWaitedTooLongExpiresUnlessItMustBeScored() throws Exception {
        long anHourAgo = System.currentTimeMillis() - 3_600_000;
        broker.publish(turn("old", "Hello.").setEndedAtMs(anHourAgo));
        broker.publish(turn("old but wanted", "Hello.").setEndedAtMs(anHourAgo).setAlwaysScored(true));

        assertThat(score("old").getExpired()).isTrue();
        assertThat(score("old").getUnscoredReason()).contains("max-age");
        assertThat(score("old but wanted").getDeletions()).isOne();
    }

    @Test
    void chineseIsCountedInCharacters() throws Exception {
        broker.publish(turn("chinese", "你好，世界！").setLanguage("zh-CN"));

        assertThat(score("chinese").getUnit()).isEqualTo(Unit.UNIT_CHARACTER);
        assertThat(score("chinese").getAlignmentList())
                .map(AlignmentStep::getReference)
                .containsExactly("你", "好", "世", "界");
    }

    @Test
    void aTurnWithoutALanguageIsKnownByItsScriptAndKeepsItsStop() throws Exception {
        SpeechStop stop =
                SpeechStop.newBuilder().setReason(StopReason.STOP_REASON_BUDGET).build();
        broker.publish(turn("unnamed", "你好，世界！").setLanguage("").setStop(stop));

        assertThat(score("unnamed").getLanguage()).isEqualTo("zh");
        assertThat(score("unnamed").getDeletions()).isEqualTo(4);
        assertThat(score("unnamed").getStop()).isEqualTo(stop);
    }

    @Test
    void textThatWasReadAndNotYetSaidIsNoCutTail() throws Exception {
        broker.publish(turn("ahead", clip.text() + " And then a good deal more.")
                .setLanguage("")
                .setTextRunsAhead(true)
                .setSampleRate(16_000)
                .setPcm(ByteString.copyFrom(Pcm16.toBytes(clip.samples()))));

        assertThat(score("ahead").hasWer()).isTrue();
        assertThat(score("ahead").getWer()).isZero();
        assertThat(score("ahead").getTailCut()).isFalse();
        assertThat(score("ahead").getLanguage()).isEqualTo("en");
    }

    @Test
    void noAudioIsAnEmptyTranscript() throws Exception {
        assertThat(transcribe("", new byte[0])).isEqualTo(Transcript.getDefaultInstance());
    }

    @Test
    void refusesAnUnknownLanguageAndTooMuchAudio() {
        assertThatThrownBy(() -> transcribe("tlh", new byte[2])).hasMessageContainingAll("INVALID_ARGUMENT", "'tlh'");
        assertThatThrownBy(() -> transcribe("en", new byte[11 * 32_000]))
                .hasMessageContainingAll("INVALID_ARGUMENT", "longer than 10 s");
    }

    private static SpokenTurn.Builder turn(String id, String text) {
        return SpokenTurn.newBuilder()
                .setFormatVersion(RecordFormat.VERSION)
                .setTurnId(id)
                .setPartCount(1)
                .setText(text)
                .setLanguage("en")
                .setEnding(Ending.ENDING_COMPLETED);
    }

    private void speak(String id, String text) throws Exception {
        byte[] pcm = Pcm16.toBytes(clip.audio().samples());
        int count = Math.ceilDiv(pcm.length, PIECE_BYTES);
        for (int part = 0; part < count; part++) {
            broker.publish(turn(id, part == 0 ? text : "")
                    .setPart(part)
                    .setPartCount(count)
                    .setSampleRate(clip.audio().sampleRate())
                    .setPcm(piece(pcm, part * PIECE_BYTES)));
        }
    }

    private static ScoredTurn score(String id) throws Exception {
        return broker.awaitScores(id).getFirst();
    }

    private static Transcript transcribe(String language, byte[] pcm) throws Exception {
        return transcribe(TranscribeOptions.newBuilder().setLanguage(language).setLive(true), pcm);
    }

    private static Transcript transcribe(TranscribeOptions.Builder options, byte[] pcm) throws Exception {
        BlockingClientCall<TranscribeRequest, TranscribeEvent> call =
                RecogniserGrpc.newBlockingV2Stub(channel).transcribe();
        call.write(TranscribeRequest.newBuilder().setOptions(options).build());
        for (int at = 0; at < pcm.length; at += PIECE_BYTES) {
            call.write(TranscribeRequest.newBuilder().setAudio(piece(pcm, at)).build());
        }
        call.halfClose();
        TranscribeEvent event = call.read();
        while (!event.hasTranscript()) {
            event = call.read();
        }
        return event.getTranscript();
    }

    private static ByteString piece(byte[] pcm, int at) {
        return ByteString.copyFrom(pcm, at, Math.min(PIECE_BYTES, pcm.length - at));
    }
}
