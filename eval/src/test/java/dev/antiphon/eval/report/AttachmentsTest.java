package dev.antiphon.eval.report;

import static dev.antiphon.eval.report.Reports.exhibit;
import static dev.antiphon.eval.report.Reports.media;
import static dev.antiphon.eval.report.Reports.page;
import static dev.antiphon.eval.report.Reports.picture;
import static dev.antiphon.eval.report.Reports.result;
import static dev.antiphon.eval.report.Reports.wav;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.data.Media;
import dev.antiphon.eval.result.Exhibit;
import dev.antiphon.eval.result.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttachmentsTest {
    private static final Sample SAMPLE = Reports.spoken("a", "yes", "no");

    @TempDir
    Path folder;

    @Test
    void playsTheSpeechAndDrawsItsSilence() throws IOException {
        Media speech = media(folder, "a.wav", "audio/wav", wav());
        Media clip = media(folder, "q.ogg", "Audio/Ogg; codecs=opus", "OggS".getBytes(UTF_8));
        Document page = page(folder, result(SAMPLE), new Exhibit(SAMPLE, List.of(clip), speech));

        assertThat(page.select(".spoken audio[controls]").attr("src")).isEqualTo(url("audio/wav", speech.read()));
        assertThat(page.select(".given audio[controls]").attr("src")).isEqualTo(url("audio/ogg", clip.read()));
        assertThat(page.select(".waveform path").attr("d"))
                .contains("M99.5 -100V100M100.5 -1V1M", "M199.5 -1V1M200.5 -100V100M");
        assertThat(page.select(".span span").eachText()).containsExactly("0 s", "3.00 s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"png", "jpeg", "gif", "bmp"})
    void typesAPictureByItsBytes(String format) throws IOException {
        Media picture = media(folder, "a.svg", "image/svg+xml", picture(format));

        assertThat(page(folder, result(SAMPLE), exhibit(SAMPLE, picture))
                        .select("img")
                        .attr("src"))
                .isEqualTo(url("image/" + format, picture.read()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"image/svg+xml", "image/png", "text/html", "video/svg+xml", "audio/x,<b>", ""})
    void embedsNoDocument(String type) throws IOException {
        for (String document : List.of("<svg onload='alert(1)'/>", "<!doctype html><script>alert(1)</script>")) {
            Media given = media(folder, "a.png", type, document.getBytes(UTF_8));
            Document page = page(folder, result(SAMPLE), exhibit(SAMPLE, given));

            assertThat(page.select("[src]")).isEmpty();
            assertThat(page.html()).doesNotContain("alert", "base64");
            assertThat(page.select(".absence").text()).startsWith("a.png is left out: ");
        }
    }

    @Test
    void spendsItsBudgetOnSpeechBeforeVideoAndNamesWhatItLeavesOut() throws IOException {
        Media speech = media(folder, "a.wav", "audio/wav", wav());
        List<Media> videos = List.of(
                media(folder, "long.mp4", "video/mp4", new byte[200_000]),
                media(folder, "short.mp4", "video/mp4", new byte[40_000]),
                media(folder, "tiny.mp4", "video/mp4", new byte[100]),
                new Media(folder.resolve("gone.mp4"), "video/mp4"));
        Exhibit plain = new Exhibit(SAMPLE, List.of(), speech);
        Path file = folder.resolve("report.html");
        HtmlReport.write(
                file,
                result(SAMPLE),
                List.of(new Exhibit(SAMPLE, videos, speech), plain, plain),
                new Attachments.Budget(100_000, 100_000));
        Document page = Jsoup.parse(file);

        assertThat(page.select("article:has(audio)").eachAttr("id")).containsExactly("worst-1", "worst-2");
        assertThat(page.select("video").eachAttr("src")).containsExactly(url("video/mp4", new byte[100]));
        assertThat(page.select(".absence").eachText())
                .containsExactly(
                        "long.mp4 is left out: it has 0.2 MB, and one file may have 0.1 MB.",
                        "short.mp4 is left out: the report holds at most 0.1 MB of media.",
                        "gone.mp4 is left out: it could not be read.",
                        "a.wav is left out: the report holds at most 0.1 MB of media.");
        assertThat(page.select(".waveform")).hasSize(3);
        assertThat(page.select("#worst > p").text()).contains("4 files");
        assertThat(page.html()).doesNotContain(folder.toString());
    }

    private static String url(String type, byte[] bytes) {
        return "data:" + type + ";base64," + Base64.getEncoder().encodeToString(bytes);
    }
}
