package dev.antiphon.eval.report;

import static dev.antiphon.eval.report.Reports.answered;
import static dev.antiphon.eval.report.Reports.failed;
import static dev.antiphon.eval.report.Reports.page;
import static dev.antiphon.eval.report.Reports.result;
import static dev.antiphon.eval.report.Reports.spoken;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.result.Metric;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlotsTest {
    @TempDir
    Path folder;

    @Test
    void keepsPerfectSamplesAndThoseAboveHalfApart() {
        Plot plot = Histogram.ofRates("", "WER", new double[] {0, 0, 0.001, 0.3, 0.5, 0.51, 1, 7});

        assertThat(plot.bars().stream().map(bar -> bar.meaning() + " " + bar.tone()))
                .containsExactly(
                        "2 samples: no error good",
                        "1 sample: over 0%, up to 10% fair",
                        "1 sample: over 20%, up to 30% fair",
                        "1 sample: over 40%, up to 50% fair",
                        "1 sample: over 50%, up to 60% bad",
                        "2 samples: over 90% bad");
    }

    @Test
    void countsEveryTimeOnceInsideAxesThatRepeatNoValue() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            double least = round == 0 ? 0 : Math.pow(10, 5 * random.nextDouble());
            double spread = round % 5 == 0 ? 0 : Math.pow(10, 6 * random.nextDouble());
            double[] times = random.doubles(1 + random.nextInt(300))
                    .map(x -> least + spread * x * x)
                    .toArray();
            Plot plot = Histogram.ofTimes("", times);

            assertThat(plot.labels().stream()
                            .mapToInt(label -> Integer.parseInt(label.text()))
                            .sum())
                    .isEqualTo(times.length);
            assertThat(plot.bars()).allMatch(bar -> bar.y() >= 0 && bar.x() >= 0 && bar.x() + bar.width() <= 100);
            assertThat(plot.xTicks().stream().map(Plot.Tick::text))
                    .doesNotHaveDuplicates()
                    .hasSizeBetween(3, 7);
        }
    }

    @Test
    void countsAFailureAsErrorsAndNotAsSpeed() throws IOException {
        Document page = page(
                folder,
                result(
                        "en",
                        Map.of(Metric.E2EL_P50_MS, 900.0),
                        List.of(spoken("a", "yes", "yes"), failed("b", "refused"))));

        assertThat(page.select(".plot figcaption").eachText())
                .containsExactly("Word error rate", "First audio", "End to end");
        assertThat(page.select(".plot rect").eachText())
                .containsExactly(
                        "1 sample: no error",
                        "1 sample: over 90%",
                        "1 sample: 120 to 125 ms",
                        "1 sample: 900 to 950 ms");
        assertThat(page.select(".plot text").eachText()).contains("Samples", "WER of a sample (%)", "Time (ms)");
    }

    @Test
    void drawsAccuracyByCategoryFromTheLowest() throws IOException {
        Document page = page(
                folder,
                result(
                        answered("a", "Art", "B"),
                        answered("b", "Law", "B"),
                        answered("c", "Law", "A"),
                        answered("d", "", null)));

        assertThat(page.select(".plot rect:not(.track)").eachText())
                .containsExactly(
                        "Right: 2/4 · 50.0%",
                        "Wrong: 1/4 · 25.0%",
                        "Unparsed: 1/4 · 25.0%",
                        "Failed: 0/4 · 0.0%",
                        "No category: 0/1 · 0.0%",
                        "Law: 1/2 · 50.0%",
                        "Art: 1/1 · 100.0%");
        assertThat(page.select("rect.plain").eachAttr("width")).containsExactly("0.0%", "50.0%", "100.0%");
    }
}
