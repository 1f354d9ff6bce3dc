package dev.antiphon.eval.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.data.DataSet;
import dev.antiphon.eval.data.Media;
import dev.antiphon.eval.result.Exhibit;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Sample;
import dev.antiphon.eval.result.Setup;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TextStaysTextTest {
    private static final String PLAIN = "qqq";

    @TempDir
    Path folder;

    /** Each text, and how it should read. All are too short to be shortened. */
    static Stream<Arguments> texts() {
        Stream<Arguments> unchanged = Stream.of(
                        "<script>alert(1)</script>",
                        "<img src=x onerror=alert(1)>",
                        "\" onclick=\"x' id='y`",
                        "</style></title></svg><b>",
                        "</td></table><!--",
                        "]]>&amp;&#60;$1\\%s",
                        "{{x}}{{{style}}}{{>card}}",
                        "\u05D0\u200F(\u200E😀")
                .map(text -> Arguments.of(text, text));
        return Stream.concat(
                unchanged,
                Stream.of(
                        Arguments.of("a\0\u001B\u007F\u0085\rb", "a[U+0000][U+001B][U+007F][U+0085][U+000D]b"),
                        Arguments.of("a\u202E\u2067\u2069b", "a[U+202E][U+2067][U+2069]b"),
                        Arguments.of("a\uD83Db", "a[U+D83D]b")));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("texts")
    void aTextInEveryFieldChangesOnlyTheWordsOfThePage(String text, String shown) throws IOException {
        Document plain = pageWithEverywhere(PLAIN);
        Document page = pageWithEverywhere(text);

        assertThat(structure(page)).isEqualTo(structure(plain));
        assertThat(page.wholeText()).isEqualTo(plain.wholeText().replace(PLAIN, shown));
        assertThat(Pattern.compile(PLAIN).matcher(plain.wholeText()).results()).hasSizeGreaterThan(50);
    }

    @Test
    void aFileNameStaysText() throws IOException {
        String name = "<img src=x onerror='a()'>\"{{x}}\u001B";
        Sample sample = Reports.answered("a", "", "A");
        Media gone = new Media(folder.resolve(name), "audio/wav");
        Document page = Reports.page(folder, Reports.result(sample), Reports.exhibit(sample, gone));

        assertThat(page.select(".absence").text()).startsWith("<img src=x onerror='a()'>\"{{x}}[U+001B] is left out");
        assertThat(page.select("img")).isEmpty();
    }

    @Test
    void thePolicyAllowsOnlyThePagesOwnStyleAndMedia() throws IOException, NoSuchAlgorithmException {
        Document page = pageWithEverywhere(PLAIN);
        String style = page.expectFirst("style").data();
        byte[] hash = MessageDigest.getInstance("SHA-256").digest(style.getBytes(UTF_8));

        assertThat(page.expectFirst("head > meta[http-equiv=Content-Security-Policy]")
                        .attr("content"))
                .isEqualTo("default-src 'none'; style-src 'sha256-"
                        + Base64.getEncoder().encodeToString(hash)
                        + "'; img-src data:; media-src data:; base-uri 'none'; form-action 'none'");
        assertThat(page.select("script, link, iframe, object, embed, [style]")).isEmpty();
        assertThat(style).doesNotContain("url(", "@import");
        assertThat(page.select("[src]").eachAttr("src")).isNotEmpty().allMatch(url -> url.startsWith("data:"));
        assertThat(page.select("[href]").eachAttr("href"))
                .isNotEmpty()
                .allMatch(link -> link.startsWith("#") && page.getElementById(link.substring(1)) != null);
    }

    /** Every element, with its attributes and their values. */
    private static List<String> structure(Document page) {
        return page.getAllElements().stream()
                .map(element -> element.tagName()
                        + element.attributes().asList().stream()
                                .map(Attribute::html)
                                .toList())
                .toList();
    }

    private Document pageWithEverywhere(String text) throws IOException {
        List<Sample.Step> steps = List.of(
                new Sample.Step(text, text),
                new Sample.Step(text, text + "s"),
                new Sample.Step(text, ""),
                new Sample.Step("", text));
        Sample.Words words = new Sample.Words(text + ".", text, 1.0, 1, 1, 1, 3, false, false, true, steps);
        Sample.Answer answer = new Sample.Answer(text, text, text, text, false, false);
        Sample.Request request = new Sample.Request(text, 1, 2);
        Sample sample = new Sample(text, text, text, null, words, answer, null, request);
        Sample failed = new Sample(text, text, text, text, words, answer, null, request);
        Setup.Model model = new Setup.Model(text, text, Map.of(text, text));
        Result result = new Result(
                Result.SCHEMA_VERSION,
                text,
                Instant.EPOCH,
                1,
                Map.of(text, text),
                new Setup(
                        text,
                        text,
                        model,
                        text,
                        List.of(new Setup.Replica(text, text, model, text, text, Map.of(text, text)))),
                new Result.Data(List.of(new DataSet.File(text, text)), text),
                Map.of(text, 1.0),
                Map.of(text, Map.of(text, 1L)),
                List.of(sample, failed));
        Media speech = Reports.media(folder, "a.wav", "audio/wav;" + text, Reports.wav());
        Media picture = Reports.media(folder, "a.png", "image/" + text, Reports.picture("png"));
        Exhibit exhibit = new Exhibit(sample, List.of(picture, new Media(speech.file(), text)), speech);
        return Reports.page(folder, result, exhibit, Reports.exhibit(failed));
    }
}
