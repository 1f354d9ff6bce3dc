package dev.antiphon.eval.gate;

import static dev.antiphon.eval.result.Metric.RTF;
import static dev.antiphon.eval.result.Metric.TAIL_CUTS;
import static dev.antiphon.eval.result.Metric.THROUGHPUT;
import static dev.antiphon.eval.result.Metric.WER;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest extends Workbench {
    private String before;

    /** Then the server gets better at all but throughput. */
    @BeforeEach
    void calibrateOnce() throws Exception {
        gating("wer, tail_cuts, rtf, throughput");
        server.set(WER, 0.05).set(TAIL_CUTS, 2).set(RTF, 0.5).set(THROUGHPUT, 4);
        calibrate(Policy.FULL);
        edit("\"throughput\" : 4", "\"throughput\" : 4.00");
        before = read("thresholds.json");
        server.set(WER, 0.02).set(RTF, 0.4).set(THROUGHPUT, 3);
    }

    @Test
    void reportWritesNothing() throws Exception {
        recalibrate(Policy.REPORT);

        assertThat(read("thresholds.json")).isEqualTo(before);
        assertThat(read("cal/report.md")).contains("| wer | 0.05 | 0.02 | reported | 0.05 |");
        assertThat(asked).isEmpty();
    }

    @Test
    void fullAppliesAllAndDropsWhatIsNoLongerGated() throws Exception {
        gating("wer, throughput");

        recalibrate(Policy.FULL);

        assertThat(stored("tts")).isEqualTo(Map.of("wer", "0.02", "throughput", "3"));
        assertThat(asked).isEmpty();
    }

    @Test
    void smartAppliesTighterSpeedAndAsksAboutTheRestUntilItUnderstands() throws Exception {
        typed.addAll(List.of("3%", "", "0.03", "keep"));

        recalibrate(null);

        assertThat(stored("tts"))
                .isEqualTo(Map.of("wer", "0.03", "tail_cuts", "2", "rtf", "0.4", "throughput", "4.00"));
        assertThat(asked).hasSize(4);
        assertThat(asked.getFirst()).startsWith("tts.wer: 0.05 -> 0.02 (tighter)");
        assertThat(asked.getLast()).startsWith("tts.throughput: 4.00 -> 3 (looser)");
        assertThat(told).anyMatch(line -> line.contains("'3%' is not a number"));
    }

    @Test
    void smartWithNobodyToAskKeepsTheRepeatsForAnotherTry() throws Exception {
        assertRefused(() -> recalibrate(Policy.SMART), "tts.wer, tts.throughput", "--answers");
        assertThat(read("thresholds.json")).isEqualTo(before);
        assertThat(read("cal/report.md")).contains("| wer | 0.05 | 0.02 | unanswered |");
        server.runs.clear();
        fresh = false;
        answers = write("answers.yaml", "default: apply");

        calibrate(Policy.SMART);

        assertThat(server.runs).isEmpty();
        assertThat(stored("tts")).containsEntry("wer", "0.02").containsEntry("throughput", "3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.yaml | {default: keep, tts.wer: 0.03}                  | wer       | 0.03
            a.yaml | {default: keep, tts: {wer: 0.030}}              | wer       | 0.030
            a.yaml | {default: keep, wer: 0.5, tts.wer: 1e-7}        | wer       | 1e-7
            a.yaml | {default: keep, wer: .03}                       | wer       | 0.03
            a.json | {"default": "keep", "wer": 0.100000000000000000001} | wer   | 0.100000000000000000001
            a.json | {"version": 1, "default": "keep", "wer": "0.03"} | wer      | 0.03
            a.yaml | {default: keep}                                 | rtf       | 0.4
            a.yaml | {default: keep, rtf: keep}                      | rtf       | 0.5
            a.yaml | {default: keep, tail_cuts: 5}                   | tail_cuts | 5
            """)
    void anAnswerIsWrittenAsGiven(String name, String text, String metric, String written) throws Exception {
        answers = write(name, text);

        recalibrate(null);

        assertThat(read("thresholds.json")).containsPattern("\"" + metric + "\" : \\Q" + written + "\\E[,\n]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            asr.wer: keep    | unknown stage 'asr'
            tts.were: keep   | unknown key 'were'
            accuracy: keep   | unknown key 'accuracy'
            default: 0.03    | not keep or apply
            wer: yes         | not keep, apply or a number
            wer: 3           | a fraction
            wer: -0.1        | no sign
            wer: 0,03        | comma
            wer:             | a single value
            tail_cuts: 1.5   | a count
            version: 2       | version 2 is newer
            """)
    void aMistakeInTheAnswersIsToldBeforeAnyRun(String line, String words) throws Exception {
        answers = write("answers.yaml", "rtf: keep\n" + line);
        server.runs.clear();

        assertRefused(() -> recalibrate(Policy.SMART), "answers.yaml, line 2: ", words);
        assertThat(server.runs).isEmpty();
    }

    @Test
    void answersAreNotIgnoredInSilence() throws Exception {
        answers = write("answers.yaml", "wer: 0.03");

        assertRefused(() -> recalibrate(Policy.FULL), "--answers goes with --policy smart");
    }

    @Test
    void onlyFullReplacesThresholdsFromOtherHardware() throws Exception {
        server.hardware = "Chip B";
        server.runs.clear();

        assertRefused(() -> recalibrate(Policy.SMART), "Chip A", "Chip B", "--policy full");
        assertThat(server.runs).isEmpty();

        recalibrate(Policy.FULL);
        assertThat(read("thresholds.json")).contains("Chip B").doesNotContain("Chip A");
        assertThat(read("cal/report.md")).contains("cannot be compared");
    }

    @Test
    void smartDropsNoThresholdAndNoDemand() throws Exception {
        server.counters = Map.of("codec2wav", Map.of("vector_kernel_calls", 1L));
        edit("\"evidence\" : [ ]", "\"evidence\" : [\"codec2wav.vector_kernels\"]");
        gating("rtf");

        recalibrate(Policy.SMART);

        assertThat(stored("tts")).containsEntry("wer", "0.05");
        assertThat(read("thresholds.json")).contains("codec2wav.vector_kernels");
    }
}
