package dev.antiphon.eval.gate;

import static dev.antiphon.eval.result.Metric.RTF;
import static dev.antiphon.eval.result.Metric.THROUGHPUT;
import static dev.antiphon.eval.result.Metric.WER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.eval.result.Metric;
import dev.antiphon.testing.Schemas;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CalibrationTest extends Workbench {
    private static final String TWO_STAGES = """
            stages:
              - {suite: tts, data: lines.txt, metrics: wer}
              - {suite: gsm8k, data: sums.jsonl, metrics: strict_accuracy}
            """;

    @Test
    void takesTheGreatestForACeilingAndTheLeastForAFloorWithNoSlack() throws Exception {
        gating("wer, rtf, throughput");
        repeats = 3;
        server.script.add(() -> server.set(WER, 0.02).set(RTF, 1.0 / 3).set(THROUGHPUT, 3));
        server.script.add(() -> server.set(WER, 0.04).set(RTF, 0.2).set(THROUGHPUT, 4));
        server.script.add(() -> server.set(WER, 0.01).set(RTF, 0.1).set(THROUGHPUT, 8.0 / 3));

        assertThat(calibrate(null).failure()).isNull();

        assertThat(stored("tts")).isEqualTo(Map.of("wer", "0.04", "rtf", "0.3334", "throughput", "2.666"));
        assertThat(read("cal/report.md"))
                .contains(
                        "| wer | 0.02 | 0.04 | 0.01 | 0.04 |", "| wer | none | 0.04 | applied | 0.04 | at most 0.05 |");
        assertThat(read("cal/result.json")).contains("\"thresholds_written\" : true");
        Schemas.assertValid("counted", read("cal/repeat-1/tts/counted.json"));
    }

    @Test
    void roundingIsNeverStricterThanWhatWasSeenNorMuchLooser() {
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            Metric metric = i % 2 == 0 ? THROUGHPUT : RTF;
            double seen = random.nextDouble() * Math.pow(10, random.nextInt(-9, 9));
            BigDecimal rounded =
                    Decimal.parse(Rules.rounded(metric, seen).text()).value();

            assertThat(rounded.subtract(BigDecimal.valueOf(seen)).signum()).isIn(0, metric == THROUGHPUT ? -1 : 1);
            assertThat(rounded.doubleValue() / seen).isBetween(0.999, 1.001);
        }
        assertThat(Rules.rounded(Metric.TAIL_CUTS, 12_345).text()).isEqualTo("12345");
    }

    @Test
    void resumesWithoutRedoingAFinishedStageOfARepeat() throws Exception {
        preset(TWO_STAGES);
        repeats = 3;
        server.script.add(() -> server.set(WER, 0.5));
        server.onRun(3, () -> {
            throw new ThreadKilled();
        });
        assertThatThrownBy(() -> calibrate(null)).isInstanceOf(ThreadKilled.class);
        assertThat(thresholds()).doesNotExist();
        server.runs.clear();
        server.set(WER, 0.1);

        calibrate(null);

        assertThat(server.runs).containsExactly("repeat-2/gsm8k", "repeat-3/tts", "repeat-3/gsm8k");
        assertThat(stored("tts")).containsEntry("wer", "0.5");
    }

    static Stream<Arguments> changes() {
        return Stream.of(
                change("the talker's own build", test -> test.server.talkerBuild = "build-2"),
                change("the build was build-1 and is build-2", test -> test.server.build = "build-2"),
                change("the talker's model was model-1 and is model-2", test -> test.server.model = "model-2"),
                change("the talker's threads was 2 and is 4", test -> test.server.threads = "4"),
                change("Chip B", test -> test.server.hardware = "Chip B"),
                change("SHA-256 was d1 and is d2", test -> test.server.digest = "d2"),
                change("limit was not set and is 1", test -> test.limit = 1),
                change("it has 2 repeats", test -> test.repeats = 1));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void resumesOnlyForTheSameBuildAndSettings(String words, Consumer<Workbench> change) throws Exception {
        gating("wer");
        repeats = 2;
        calibrate(Policy.REPORT);
        change.accept(this);

        assertRefused(() -> calibrate(Policy.FULL), words, "--fresh");

        assertThat(server.runs).hasSize(2);
        assertThat(folder.resolve("cal/report.md")).exists();
        assertThat(recalibrate(Policy.FULL).failure()).isNull();
        assertThat(server.runs).hasSize(2 + repeats);
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                change("1 of 2 samples failed; s1: timed out", test -> test.server.error = "timed out"),
                change("has 1 samples, where 2", test -> test.server.samples = 1),
                change("did not measure wer", test -> test.server.totals.remove("wer")),
                change("did not measure wer", test -> test.server.set(WER, Double.NaN)),
                change("changed during the calibration: the build", test -> test.server.build = "build-2"),
                change("the server went", _ -> {
                    throw new IllegalStateException("the server went");
                }));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aRepeatCountsOnlyIfItIsWhole(String words, Consumer<Workbench> fault) throws Exception {
        gating("wer");
        repeats = 3;
        server.onRun(2, () -> fault.accept(this));

        assertThat(calibrate(Policy.FULL).failure()).contains("repeat 2 of stage tts does not count", words);

        assertThat(thresholds()).doesNotExist();
        assertThat(read("cal/report.md")).contains("Failed: repeat 2", "Worst of 1,");
        server.set(WER, 1).error = null;
        server.samples = 2;
        server.build = "build-1";
        assertThat(calibrate(Policy.FULL).failure()).isNull();
        assertThat(server.runs).containsExactly("repeat-1/tts", "repeat-2/tts", "repeat-2/tts", "repeat-3/tts");
    }

    @Test
    void aMetricThatNoRepeatHasIsNoticed() throws Exception {
        preset = "tts";
        data = List.of("lines.txt");
        server.totals.remove("tail_cuts");

        assertThat(calibrate(null).failure()).contains("did not measure tail_cuts");
    }

    @Test
    void aFolderHasOneOwnerAtATime() throws Exception {
        gating("wer");
        server.onRun(1, () -> assertRefused(() -> calibrate(null), "another command is writing to"));

        assertThat(calibrate(null).failure()).isNull();
        assertThat(server.runs).hasSize(1);
    }

    @Test
    void aDamagedRecordOfARepeatIsNamed() throws Exception {
        gating("wer");
        calibrate(Policy.REPORT);
        write("cal/repeat-1/tts/counted.json", "{\"version\": 1}");

        assertRefused(() -> calibrate(Policy.FULL), "counted.json is damaged");
    }

    @Test
    void aSubsetKeepsTheOtherStagesAsWritten() throws Exception {
        preset(TWO_STAGES);
        calibrate(Policy.FULL);
        edit("\"strict_accuracy\" : 1", "\"strict_accuracy\" : 2.50e-1");
        String before = read("thresholds.json");
        stages = List.of("tts");
        server.set(WER, 0.2);

        recalibrate(Policy.FULL);

        assertThat(stored("tts")).isEqualTo(Map.of("wer", "0.2"));
        assertThat(read("thresholds.json")).endsWith(before.substring(before.indexOf("\"gsm8k\" :")));
    }

    @Test
    void evidenceMustRiseInEveryRepeatOfEachServiceThatIsUsed() throws Exception {
        preset("evidence: [graph_replay]\nstages: [{suite: duplex, data: turns}]");
        repeats = 5;
        server.device = "cuda (GPU)";
        server.counters = Map.of("thinker", Map.of("graph_replays", 7L), "talker", Map.of("graph_replays", 3L));
        server.onRun(2, () -> server.counters = Map.of("thinker", Map.of("graph_replays", 7L)));

        assertThat(calibrate(Policy.FULL).failure())
                .contains("missing evidence talker.graph_replay")
                .doesNotContain("thinker");
        assertThat(server.runs).hasSize(2);
        assertThat(thresholds()).doesNotExist();
        assertThat(read("cal/report.md")).contains("| thinker.graph_replay | 7 |");
    }

    @Test
    void graphReplayOnACpuFailsBeforeAnyRun() throws Exception {
        preset = "omni-graphs";

        assertThat(calibrate(Policy.FULL).failure())
                .contains("missing evidence thinker.graph_replay", "missing evidence talker.graph_replay");
        assertThat(server.runs).isEmpty();
        assertThat(thresholds()).doesNotExist();
    }

    @Test
    void aDemandThatNoStageCouldShowFailsBeforeAServerIsReached() throws Exception {
        gating("wer");
        required = List.of("prefix-cache");
        server.counters = Map.of("thinker", Map.of("prefix_tokens_reused", 9L));

        assertThat(calibrate(Policy.FULL).failure()).contains("missing evidence prefix_cache: no stage");
        assertThat(server.setups).isZero();
    }

    @Test
    void aNewDemandIsAlsoMadeOfTheRepeatsThatWereKept() throws Exception {
        gating("wer");
        calibrate(Policy.REPORT);
        required = List.of("codec2wav.vector_kernels");

        assertThat(calibrate(Policy.FULL).failure()).contains("missing evidence codec2wav.vector_kernels");
    }

    private static Arguments change(String words, Consumer<Workbench> change) {
        return Arguments.of(words, change);
    }

    private static final class ThreadKilled extends Error {
        private static final long serialVersionUID = 1;
    }
}
