package dev.antiphon.thinker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.antiphon.stage.RunningService;
import dev.antiphon.stage.Service;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.ScriptedLlm;
import dev.antiphon.thinker.vision.Drawings;
import dev.antiphon.v1.ChatMessage;
import dev.antiphon.v1.DecideEvent;
import dev.antiphon.v1.DecideRequest;
import dev.antiphon.v1.DescribeRequest;
import dev.antiphon.v1.Finished;
import dev.antiphon.v1.GenerateEvent;
import dev.antiphon.v1.GenerateRequest;
import dev.antiphon.v1.Media;
import dev.antiphon.v1.QuestionKind;
import dev.antiphon.v1.Sampling;
import dev.antiphon.v1.StageGrpc;
import dev.antiphon.v1.ThinkerGrpc;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The service alone, over gRPC, with the small random checkpoint and no broker. */
class SeeingThinkerTest {
    @Test
    void itSaysThatItSeesReadsLargeRequestsAndGivesAFrameOfVideoOneTile() throws IOException {
        try (RunningService thinker = start()) {
            ManagedChannel channel = Grpc.newChannelBuilder(thinker.address(), InsecureChannelCredentials.create())
                    .build();
            try {
                var stage = StageGrpc.newBlockingStub(channel);
                assertThat(stage.describe(DescribeRequest.getDefaultInstance()).getSees())
                        .isTrue();

                assertThatThrownBy(() -> reply(channel, media(new byte[40 << 20])))
                        .hasMessageStartingWith("INVALID_ARGUMENT: cannot read picture 1 of 1");
                assertThatThrownBy(
                                () -> reply(channel, media(Drawings.black(9, 9)).setOffset(2)))
                        .hasMessageStartingWith("INVALID_ARGUMENT: a message's media");

                Finished video = reply(channel, media(Drawings.black(9, 9)).addFrameTimesMs(0));
                assertThat(video.getSummary().getVisionMs()).isPositive();
                assertThat(stage.describe(DescribeRequest.getDefaultInstance()).getCountersMap())
                        .containsEntry("vision_tiles_encoded", 1L);
            } finally {
                channel.shutdownNow();
            }
        }
    }

    @Test
    void prefixesPicturesPrefillsAndDecisionsAreCachedForOneSaltAlone() throws IOException {
        try (RunningService thinker = start()) {
            ManagedChannel channel = Grpc.newChannelBuilder(thinker.address(), InsecureChannelCredentials.create())
                    .build();
            try {
                GenerateRequest.Builder seeing =
                        request(media(Drawings.black(9, 9)).setLowDetail(true));
                assertThat(Stream.of("a", "b", "a", "z").map(salt -> reply(channel, seeing.setCacheSalt(salt))))
                        .map(finished -> finished.getReusedTokens() > 0)
                        .containsExactly(false, false, true, false);
                assertThat(StageGrpc.newBlockingStub(channel)
                                .describe(DescribeRequest.getDefaultInstance())
                                .getCountersMap())
                        .containsEntry("vision_tiles_encoded", 3L);

                reply(channel, seeing.clone().setCacheSalt("c").setPrefillOnly(true));
                assertThat(reply(channel, seeing.setCacheSalt("c")).getReusedTokens())
                        .isPositive();

                assertThat(Stream.of("d", "e", "d").map(salt -> decide(channel, salt)))
                        .map(finished -> finished.getReusedTokens() > 0)
                        .containsExactly(false, false, true);
            } finally {
                channel.shutdownNow();
            }
        }
    }

    private static Finished decide(ManagedChannel channel, String salt) {
        DecideRequest.Builder request = DecideRequest.newBuilder().setCacheSalt(salt);
        request.addMessagesBuilder().setRole("user").setText("Red.");
        request.addQuestionsBuilder()
                .setKind(QuestionKind.QUESTION_KIND_PREDICATE)
                .setInstructions("Is it?");
        List<DecideEvent> events = new ArrayList<>();
        ThinkerGrpc.newBlockingStub(channel).decide(request.build()).forEachRemaining(events::add);
        return events.stream()
                .filter(DecideEvent::hasFinished)
                .findFirst()
                .orElseThrow()
                .getFinished();
    }

    private static Media.Builder media(byte[] file) {
        return Media.newBuilder().addFrames(ByteString.copyFrom(file));
    }

    private static Finished reply(ManagedChannel channel, Media.Builder media) {
        return reply(channel, request(media));
    }

    private static GenerateRequest.Builder request(Media.Builder media) {
        return GenerateRequest.newBuilder()
                .addMessages(
                        ChatMessage.newBuilder().setRole("user").setText("?").addMedia(media))
                .setSampling(Sampling.newBuilder().setMaxTokens(2));
    }

    private static Finished reply(ManagedChannel channel, GenerateRequest.Builder request) {
        List<GenerateEvent> events = new ArrayList<>();
        ThinkerGrpc.newBlockingStub(channel)
                .withDeadlineAfter(1, TimeUnit.MINUTES)
                .generate(request.build())
                .forEachRemaining(events::add);
        return events.stream()
                .filter(GenerateEvent::hasFinished)
                .findFirst()
                .orElseThrow()
                .getFinished();
    }

    private static RunningService start() throws IOException {
        ScriptedLlm gone = new ScriptedLlm(0);
        gone.close();
        Path model = Fixtures.root().resolve("thinker-service/src/test/resources/tiny-idefics3");
        Map<String, String> settings = Map.of(
                "antiphon.device",
                "cpu",
                "antiphon.kafka.address",
                "127.0.0.1:" + gone.port(),
                "antiphon.thinker.port",
                "0",
                "antiphon.thinker.model",
                model.toString());
        return Service.THINKER.start(ThinkerApplication.class, settings, null);
    }
}
