package dev.antiphon.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.antiphon.stage.Description.Model;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.kafka.KafkaSettings;
import dev.antiphon.v1.DescribeRequest;
import dev.antiphon.v1.StageDescription;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.env.StandardEnvironment;

@Timeout(60)
class DescribeEndpointTest {
    /** From FIPS 180-2. */
    private static final String SHA256_OF_ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    private static final Platform PLATFORM = new Platform("cpu", "Abacus, 1 core", Map.of());

    @TempDir
    Path folder;

    @AutoClose
    private final Calls calls = new Calls("test", new SimpleMeterRegistry());

    @Test
    void itNamesItsBuildAndSettingsAndHasEveryCounterOfEvidence() throws Exception {
        Platform platform =
                PLATFORM.with("threads", 3).with("default_seed", null).withHashOf("words", "abc");

        StageDescription said =
                ask(endpoint(new Description(model(Map.of()), platform, () -> Map.of("vector_kernel_calls", 5L))));

        assertThat(said.getBuild()).matches("\\d.*\\+[0-9a-z.]+");
        assertThat(said.getHardware()).isEqualTo("Abacus, 1 core");
        assertThat(said.getSettingsMap()).containsOnly(entry("threads", "3"), entry("words_sha256", SHA256_OF_ABC));
        assertThat(said.getCountersMap()).contains(entry("graph_replays", 0L), entry("vector_kernel_calls", 5L));
        assertThat(said.hasScorer()).isFalse();
    }

    @Test
    void onlyABlobOfTheHubsCacheIsTakenAtItsName() throws Exception {
        String name = "7".repeat(64);
        Path blobs = Files.createDirectory(folder.resolve("blobs"));
        Path large = Files.createSymbolicLink(folder.resolve("link"), Files.writeString(blobs.resolve(name), "abc"));
        Map<String, Path> files = Map.of(
                "large", large,
                "small", Files.writeString(blobs.resolve("7".repeat(40)), "abc"),
                "own", Files.writeString(folder.resolve(name), "abc"),
                "gone", folder.resolve("gone"));

        assertThat(settled(endpoint(new Description(model(files), PLATFORM, Map::of)))
                        .getWeightsMap())
                .containsOnly(
                        entry("large", name),
                        entry("small", SHA256_OF_ABC),
                        entry("own", SHA256_OF_ABC),
                        entry("gone", "unreadable"));
    }

    /** A named pipe stands for a file that is slow to read, and can be read only once. */
    @Test
    void aSlowFileIsPendingWithoutDelayingTheAnswerAndIsReadOnce() throws Exception {
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Model slow = model(Map.of("model.safetensors", pipe));
        DescribeEndpoint scoring = endpoint(new Description(model(Map.of()), PLATFORM, Map::of).withScorer(slow));
        DescribeEndpoint other = endpoint(new Description(slow, PLATFORM, Map::of));

        StageDescription early = ask(scoring);
        Files.writeString(pipe, "abc");

        assertThat(early.getWeightsPending()).isTrue();
        assertThat(early.getScorer().getWeightsMap()).isEmpty();
        assertThat(settled(scoring).getScorer().getWeightsMap())
                .containsOnly(entry("model.safetensors", SHA256_OF_ABC));
        assertThat(settled(other).getWeightsMap()).containsOnly(entry("model.safetensors", SHA256_OF_ABC));
    }

    private static Model model(Map<String, Path> weights) {
        return new Model("model", "", weights);
    }

    private DescribeEndpoint endpoint(Description description) {
        Kafka unused = new Kafka(Service.CODEC2WAV, KafkaSettings.read(new StandardEnvironment()));
        return new DescribeEndpoint(
                Service.ASR_SCORER, description, Optional.empty(), calls, unused, new SimpleMeterRegistry());
    }

    private static StageDescription settled(DescribeEndpoint endpoint) throws Exception {
        while (ask(endpoint).getWeightsPending()) {
            Thread.sleep(10);
        }
        return ask(endpoint);
    }

    private static StageDescription ask(DescribeEndpoint endpoint) throws Exception {
        CompletableFuture<StageDescription> answer = new CompletableFuture<>();
        endpoint.describe(DescribeRequest.getDefaultInstance(), new StreamObserver<>() {
            @Override
            public void onNext(StageDescription description) {
                answer.complete(description);
            }

            @Override
            public void onError(Throwable failure) {
                answer.completeExceptionally(failure);
            }

            @Override
            public void onCompleted() {}
        });
        return answer.get();
    }
}
