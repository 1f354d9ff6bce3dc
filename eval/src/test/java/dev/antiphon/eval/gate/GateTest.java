package dev.antiphon.eval.gate;

import static dev.antiphon.eval.result.Metric.RTF;
import static dev.antiphon.eval.result.Metric.WER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.eval.suite.Plan;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class GateTest extends Workbench {
    /** In binary arithmetic 0.3 x 1.125 falls short of 0.3375, and 0.8 x 0.875 exceeds 0.7. */
    @ParameterizedTest
    @CsvSource({
        "THROUGHPUT, 0.8, 0.7",
        "RTF, 0.3, 0.3375",
        "UNDERRUN_MS, 80, 90",
        "WER, 0.03, 0.0375",
        "WER, 0, 0",
        "TAIL_CUTS, 0, 1",
        "STALLS, 2, 3",
        "ACCURACY, 0.6, 0.6"
    })
    void aValueAtTheLimitPassesAndOneBeyondMisses(Metric metric, double seen, double limit) throws Exception {
        gating(metric.key());
        server.set(metric, seen);
        calibrate(null);

        server.set(metric, limit);
        assertThat(gate().failure()).isNull();

        boolean floor = metric == Metric.THROUGHPUT || metric == Metric.ACCURACY;
        server.set(metric, floor ? limit - 1e-12 : limit + 1e-12);
        assertThat(gate().failure()).contains("tts." + metric.key());
        assertThat(junit("count(//failure)")).isEqualTo("1");
    }

    @Test
    void needsOnlyTheThresholdsWhereverTheirFolderIsMoved() throws Exception {
        preset("""
                stages:
                  - {name: phone, suite: duplex, data: sets/turns, concurrency: 3, seed: -7, line: ULAW, turns: 8,
                     language: no, voice: alto, max_tokens: 40, log_requests: true}
                """);
        limit = 4;
        calibrate(null);
        Plan calibrated = server.prepared.getLast();
        preset = null;
        limit = null;

        assertThat(gate().failure()).isNull();
        assertThat(server.prepared.getLast()).isEqualTo(calibrated);
        assertThat(calibrated.language()).isEqualTo("no");

        folder = Files.copy(
                        thresholds(),
                        Files.createDirectory(folder.resolve("clone")).resolve("thresholds.json"))
                .getParent();
        gate();
        assertThat(server.prepared.getLast().data()).isEqualTo(folder.resolve("sets/turns"));
    }

    @Test
    void aMissingMetricOrSampleMisses() throws Exception {
        gating("wer, rtf");
        calibrate(null);
        server.totals.remove("wer");
        server.set(RTF, Double.NaN).samples = 1;

        assertThat(gate().failure()).contains("tts.wer: it was not", "tts.rtf: it was not", "where 2 were expected");
    }

    @Test
    void aFailedSampleFailsTheGateAndItsErrorStaysText() throws Exception {
        gating("wer");
        calibrate(null);
        server.error = "</failure> & \"]]>\" \033[31m \0 \ud800 😀 " + System.getProperty("user.home") + "/x";

        assertThat(gate().failure()).contains("1 of 2 samples failed");

        assertThat(junit("//testcase[@name='samples']/failure/@message"))
                .endsWith("s1: </failure> & \"]]>\" \uFFFD[31m \uFFFD \uFFFD 😀 ~/x");
        assertThat(junit("concat(/*/@tests, /*/@failures, count(//testcase))")).isEqualTo("212");
    }

    @Test
    void aStageThatCannotRunIsAnErrorAndTheNextStillRuns() throws Exception {
        preset("stages: [{suite: tts, data: a}, {suite: asr, data: b}]");
        calibrate(null);
        server.onRun(1, () -> {
            throw new IllegalStateException("the server went");
        });

        assertThat(gate().failure()).contains("the server went");
        assertThat(junit("//testsuite[@name='tts']/@errors")).isEqualTo("1");
        assertThat(junit("//testsuite[@name='asr']/@tests")).isEqualTo("8");
    }

    @Test
    void checksTheEvidenceThatWasCalibratedAndAnyMore() throws Exception {
        gating("wer");
        required = List.of("codec2wav.vector_kernel_calls");
        server.counters = Map.of("codec2wav", Map.of("vector_kernel_calls", 5L));
        calibrate(null);
        required = List.of();
        assertThat(gate().failure()).isNull();
        assertThat(junit("//testcase[@name='codec2wav.vector_kernels']")).contains("rose by 5");

        server.counters = Map.of("codec2wav", Map.of("vector_kernel_calls", 0L));
        assertThat(gate().failure()).contains("missing evidence codec2wav.vector_kernels");

        server.runs.clear();
        for (String demand : List.of("talker.graph_replay", "thinker.graph_replay")) {
            required = List.of(demand);
            assertThat(gate().failure()).contains("missing evidence " + demand);
            assertThat(junit("//testcase[failure]/@name")).isEqualTo(demand);
        }
        assertThat(server.runs).isEmpty();
    }

    static Stream<Arguments> mismatches() {
        return Stream.of(
                mismatch("SHA-256 was d1 and is d2", test -> test.server.digest = "d2"),
                mismatch("limit was not set and is 1", test -> test.limit = 1),
                mismatch("Chip B", test -> test.server.hardware = "Chip B"),
                mismatch("the scorer was ear@r1", test -> test.server.scorer = scorer("ear", "bb")),
                mismatch("no stage 'asr'", test -> test.stages = List.of("asr")),
                mismatch("no threshold to gate stage gsm8k", test -> test.preset = "gsm8k"));
    }

    @ParameterizedTest
    @MethodSource("mismatches")
    void aMismatchIsAUsageErrorBeforeAnyRun(String words, Consumer<Workbench> change) throws Exception {
        gating("wer");
        calibrate(null);
        gate();
        server.runs.clear();
        change.accept(this);

        assertRefused(this::gate, words);

        assertThat(server.runs).isEmpty();
        assertThat(folder.resolve("gate/junit.xml")).doesNotExist();
    }

    @Test
    void theBuildAndTheModelsUnderTestMayChange() throws Exception {
        preset("stages: [{suite: tts, data: a}, {suite: asr, data: b}]");
        calibrate(null);
        server.build = "build-2";
        server.model = "model-2";
        server.threads = "1";
        server.scorer = scorer("the same weights in a folder", "aa");
        assertThat(gate().failure()).isNull();

        stages = List.of("asr");
        server.scorer = scorer("another", "bb");
        assertThat(gate().failure()).isNull();
    }

    @Test
    void aPresetForAnyHardwareStoresNothingThatDependsOnTime() throws Exception {
        preset("any_hardware: true\nstages: [{suite: tts, data: a}]");
        calibrate(null);
        preset = null;
        server.hardware = "Chip B";

        assertThat(stored("tts"))
                .containsOnlyKeys(
                        "wer", "wer_of_rest", "above_half", "tail_cuts", "last_word_wrong", "added_speech", "silences");
        assertThat(gate().failure()).isNull();
    }

    @Test
    void onOtherHardwareSpeedCanBeSkippedButNotEverything() throws Exception {
        gating("wer, rtf");
        calibrate(null);
        preset = null;
        anyHardware = true;
        server.set(RTF, 9).hardware = "Chip B";

        assertThat(gate().failure()).isNull();
        assertThat(junit("//testcase[skipped]/@name")).isEqualTo("rtf");
        server.set(WER, 9);
        assertThat(gate().failure()).contains("tts.wer");

        edit("\"wer\" : 1,", "");
        assertRefused(this::gate, "no threshold to gate stage tts");
    }

    @Test
    void aMetricThatThePresetNamesNeedsAThreshold() throws Exception {
        assertRefused(this::gate, "no thresholds in", "calibrate");
        gating("wer");
        calibrate(null);
        gating("wer, tail_cuts");

        assertRefused(this::gate, "tts.tail_cuts");
    }

    private String junit(String query) throws Exception {
        var document = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("gate/junit.xml").toFile());
        return XPathFactory.newDefaultInstance().newXPath().evaluate(query, document);
    }

    private static Setup.Model scorer(String name, String hash) {
        return new Setup.Model(name, "r1", Map.of("weights", hash));
    }

    private static Arguments mismatch(String words, Consumer<Workbench> change) {
        return Arguments.of(words, change);
    }
}
