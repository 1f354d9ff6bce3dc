package dev.antiphon.thinker.generation;

import static dev.antiphon.thinker.generation.GeneratorTest.ask;
import static dev.antiphon.thinker.generation.GeneratorTest.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.Precision;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GpuGeneratorTest {
    @BeforeAll
    static void needsAGpu() {
        Optional<String> missing = Devices.whyNoCuda();
        assumeTrue(missing.isEmpty(), missing::get);
    }

    /** They reach about 30, and bfloat16 keeps eight bits of each key and value. */
    @Test
    void logitsAreCloseToThoseOfTransformers() {
        try (Device gpu = Devices.open("cuda")) {
            assertThat(LlamaTest.largestDifference(gpu, References.smolLm(), References.SMOLLM))
                    .isLessThan(0.5);
        }
    }

    /** They reach about 6, and rounding keys and values to bfloat16 moves those of transformers by up to 0.023. */
    @ParameterizedTest
    @ValueSource(strings = {"llama", "qwen2", "qwen3"})
    void eachArchitecturesLogitsAreCloseToThoseOfTransformers(String type) {
        try (Device gpu = Devices.open("cuda")) {
            assertThat(LlamaTest.largestDifference(gpu, References.tiny(type), References.ofTiny(type)))
                    .isLessThan(0.1);
        }
    }

    /** Its head norms are in the graph. Qwen2's stored reply has a tie too near for bfloat16. */
    @Test
    void qwen3sGreedyReplyIsThatOfTransformers(@TempDir Path folder) throws IOException, InterruptedException {
        try (Device gpu = Devices.open("cuda")) {
            ArchitectureTest.assertGreedyReply(gpu, "qwen3", folder);
        }
    }

    /** Rounding could part the replies at a near tie, so most of four must agree. It needs no download. */
    @Test
    void draftsAreCheckedByReplayedGraphsAndChangeNothing() {
        try (Device gpu = Devices.open("cuda");
                Backend backend = gpu.open()) {
            assertThat(SpeculationTest.repliesUnchangedByOwnDrafts(backend)).isGreaterThanOrEqualTo(3);
            assertThat(backend.graphReplays()).isGreaterThan(4 * (29 + 15));
        }
    }

    /** Three sequences are padded to a batch of four. */
    @Test
    void aBatchIsDecodedByReplayingAGraph() throws InterruptedException {
        var options = new Generator.Options(Precision.FLOAT, 4096, 100);
        try (Device gpu = Devices.open("cuda");
                var pool = new ComputePool(2);
                var generator = new Generator(References.smolLm(), options, gpu, pool)) {
            List<Generation> replies = Stream.of("France", "Italy", "Japan")
                    .map(country -> generator.start(ask("What is the capital of " + country + "?", 0, 0, 30)))
                    .toList();
            assertThat(List.of(text(replies.get(0)), text(replies.get(1)), text(replies.get(2))))
                    .satisfiesExactly(
                            reply -> assertThat(reply).contains("Paris"),
                            reply -> assertThat(reply).contains("Rome"),
                            reply -> assertThat(reply).contains("Tokyo"));
            assertThat(generator.counters().get("graph_replays")).isPositive();
        }
    }

    @Test
    void penaltiesAndLogprobsFollowAReplayedGraphAndLeaveTheOthersAlone() throws InterruptedException {
        var options = new Generator.Options(Precision.FLOAT, 4096, 100);
        try (Device gpu = Devices.open("cuda");
                var pool = new ComputePool(2);
                var generator = new Generator(References.smolLm(), options, gpu, pool)) {
            assertThat(GeneratorTest.largestLogprobError(generator)).isLessThan(1);

            // Token 260 is " the". Its bias is gone once the reply has it twice.
            var sampling =
                    new Request.Sampling(0f, null, null, 20, List.of(), new Penalties(100, 0, Map.of(260, 150f)), 3);
            Generation plain = generator.start(ask("What is the capital of France?", 0, 0, 30));
            Generation steered = generator.start(
                    new Request(References.messages(), Tools.NONE, sampling, Request.Purpose.TEXT, false));
            List<String> tokens = new ArrayList<>();
            for (Output piece = steered.next(); piece != null; piece = steered.next()) {
                if (piece instanceof Output.Logprobs logprobs) {
                    tokens.add(new String(logprobs.chosen().token(), UTF_8));
                    assertThat(logprobs.top().stream().map(Output.Logprob::logprob))
                            .hasSize(3)
                            .isSortedAccordingTo(Comparator.reverseOrder())
                            .allMatch(logprob -> logprob <= 0);
                }
            }
            assertThat(tokens).startsWith(" the", " the");
            assertThat(tokens.subList(1, tokens.size())).hasSizeGreaterThan(2).doesNotHaveDuplicates();
            assertThat(text(plain)).contains("Paris");
            assertThat(generator.counters().get("graph_replays")).isPositive();
        }
    }
}
