package dev.antiphon.eval.report;

import static dev.antiphon.eval.report.Reports.answered;
import static dev.antiphon.eval.report.Reports.exhibit;
import static dev.antiphon.eval.report.Reports.failed;
import static dev.antiphon.eval.report.Reports.page;
import static dev.antiphon.eval.report.Reports.result;
import static dev.antiphon.eval.report.Reports.spoken;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlReportTest {
    @TempDir
    Path folder;

    @Test
    void setsTheErrorRateBesideItsFloorAndShowsNoTotalThatWasNotMeasured() throws IOException {
        Map<Metric, Double> totals = Map.of(
                Metric.WER, 0.05,
                Metric.HUMAN_WER, 0.03,
                Metric.TAIL_CUTS, 2.0,
                Metric.WHOLE_TAIL_CUTS, 1.0,
                Metric.TTFT_P50_MS, 40.0,
                Metric.FIRST_AUDIO_P50_MS, 120.0);
        Document page = page(folder, result("en", totals, List.of()));

        assertThat(page.select("#headline > div").eachText())
                .containsExactly(
                        "Word error rate 5.00% 3.00% on human speech, the scorer’s floor",
                        "Cut tails 2 1 synthesised whole", "First audio, p50 120 ms");
        assertThat(page.select("#totals dd").eachText()).containsExactly("5.00%", "2", "40 ms", "120 ms", "3.00%", "1");
        assertThat(page.select("#failures, #worst, .plot")).isEmpty();
    }

    @Test
    void listsEveryTotalAndSpeaksOfCharactersInChinese() throws IOException {
        Map<Metric, Double> totals = new EnumMap<>(Metric.class);
        for (Metric metric : Metric.values()) {
            totals.put(metric, 1.0);
        }
        Sample sample = spoken("a", "你 好 吗", "你 好 马");
        Sample failure = failed("b", "refused");
        Document page = page(folder, result("zh-CN", totals, List.of(sample, failure)), exhibit(sample));

        assertThat(page.select("#totals dd")).hasSize(Metric.values().length);
        assertThat(page.text())
                .contains("Character error rate", "CER", "last character wrong")
                .doesNotContainIgnoringCase("word")
                .doesNotContain("WER");
    }

    @Test
    void putsFailuresBeforeTheScoresByTheirCauses() throws IOException {
        Sample failure = failed("a", "timed out");
        Document page = page(
                folder,
                result(failure, failed("b", "refused"), failed("c", "refused"), spoken("d", "yes", "yes")),
                exhibit(failure));

        assertThat(page.select("#failures:has(+ #headline) h2").text()).isEqualTo("3 of 4 samples failed");
        assertThat(page.select("#failures li").eachText())
                .containsExactly("refused 2 samples: b, c", "timed out 1 sample: a");
        assertThat(page.select("article .flags li").eachText()).containsExactly("failed");
        assertThat(page.select("#failures > p").text())
                .contains("words count as missing")
                .doesNotContain("answer");

        Document allFailed = page(folder, result(failure));
        assertThat(allFailed.select("#failures").text()).startsWith("Every sample failed Nothing was scored.");
        assertThat(allFailed.select(".plot")).isEmpty();
    }

    @Test
    void namesEachFaultAndMarksTheAlignmentInWords() throws IOException {
        Sample cut = spoken("cut", "The cat sat down today.", "The bat sat down");
        Sample.Timing gaps = new Sample.Timing(null, 1.0, 2, 3.0, new Sample.Playback(450, 1, 2), null);
        Sample added = new Sample("added", null, null, null, Reports.words("Go on", "Go on then"), null, gaps, null);
        Sample right = spoken("right", "Yes", "Yes");
        Document page = page(folder, result(right, added, cut), exhibit(cut), exhibit(added), exhibit(right));

        assertThat(page.select("#worst-1 .flags li").eachText()).containsExactly("cut tail", "2 word errors");
        assertThat(page.select("#worst-1 .text").eachText())
                .containsExactly("The cat sat down today.", "The bat sat down");
        assertThat(page.select("#worst-1 .alignment > span").eachText())
                .containsExactly("the", "cat bat wrong", "sat", "down", "today missing");
        assertThat(page.select("del").eachText()).containsExactly("cat", "today");
        assertThat(page.select("ins").eachText()).containsExactly("bat", "then");
        assertThat(page.select("#worst-2 .flags li").eachText())
                .containsExactly("added speech", "1 word error", "gaps: 2 silences", "gaps: 1 stall");
        assertThat(page.select("#worst-3 .flags li").eachText()).containsExactly("no fault");
        assertThat(page.select("a[href=#worst-1]").text()).isEqualTo("cut");
    }

    @Test
    void blamesNoCutTailOnARecordingOfAPerson() {
        assertThat(Flags.of(spoken("a", "one two three", "one two"), new Wording(false, false)))
                .containsExactly("1 word error");
    }

    @Test
    void setsTheParsedAnswerAgainstTheExpectedOne() throws IOException {
        Sample wrong = answered("a", "Art", "C");
        Sample unparsed = answered("b", "Art", null);
        Document page = page(folder, result(wrong, unparsed), exhibit(wrong), exhibit(unparsed));

        assertThat(page.select(".answer").eachText())
                .containsExactly("Expected B Parsed C", "Expected B None could be parsed");
        assertThat(page.select(".flags").eachText()).containsExactly("wrong answer", "unparsed");
        assertThat(page.select("thead th").eachText())
                .containsExactly("Sample", "Faults", "Expected", "Parsed", "Category", "Text");
    }

    @Test
    void foldsEverySampleIntoShortTables() throws IOException {
        List<Sample> samples = IntStream.range(0, 500)
                .mapToObj(i -> i == 7 ? failed("s7", "x".repeat(9000)) : spoken("s" + i, "a b", i < 450 ? "a b" : "a"))
                .toList();
        Document page = page(folder, result("en", Map.of(), samples));

        assertThat(page.select("details:not([open]) > summary").eachText())
                .containsExactly(
                        "Failed: 1 sample",
                        "With a fault: 50 samples",
                        "Without a fault: 1 to 200 of 449 samples",
                        "Without a fault: 201 to 400 of 449 samples",
                        "Without a fault: 401 to 449 of 449 samples");
        assertThat(page.select("tbody th").eachText())
                .containsExactlyInAnyOrderElementsOf(
                        samples.stream().map(Sample::id).toList());
        assertThat(page.select("tr.failed td").first().text()).hasSize(160).endsWith("…");
    }

    @Test
    void recordsTheSetupWithEqualReplicasOnce() throws IOException {
        assertThat(page(folder, result()).select("#setup .facts").eachText())
                .containsExactly(
                        "Run language en",
                        "Inputs SHA-256 of the items ef56 lines.txt cd34",
                        "Server Build b1",
                        "Stage: talker Model ljspeech Revision r2 voice.onnx ab12 Replicas 2 Device cpu"
                                + " Hardware 2 cores threads 2");
    }
}
