package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.cli.Child.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WerCommandTest {
    @TempDir
    Path folder;

    @Test
    void englishIsNormalisedWithTheRecognisersSpellings() throws IOException {
        Result result = wer("The colour cost twenty dollars, Mister Lee.", "the color cost $20 Mr. Bee", "--json");

        assertThat(result.output())
                .hasLineCount(1)
                .contains("\"substitutions\":1,\"deletions\":0,\"insertions\":0,\"reference_words\":6");
    }

    @Test
    void chineseNeedsNoModel() throws IOException {
        Result result = wer("下雨了。", "下雪了", "--language", "zh", "--worst", "0", "--asr", "./absent");

        assertThat(result.output()).startsWith("CER 33.33%").doesNotContain("REF");
    }

    @Test
    void aWarningGoesToStandardError() throws IOException {
        Result result = wer("the rain stopped at noon\n下雨", "the rain stopped at noon\n下雨", "--json");

        assertThat(result.output()).hasLineCount(1);
        assertThat(result.err()).startsWith("antiphon: Chinese is scored as English");
    }

    @Test
    void whatCannotBeComparedIsWrongUsage() throws IOException {
        wer("a\nb\n", "a\n").assertOneLineFailure(2, "has 2 lines", "has 1 line");
        wer("a", "a", "--worst", "-1").assertOneLineFailure(2, "--worst");
        UsageTest.run("wer", "absent.txt", "absent.txt").assertOneLineFailure(2, "absent.txt: no such file");
    }

    private Result wer(String reference, String hypothesis, String... options) throws IOException {
        Path said = Files.writeString(folder.resolve("said.txt"), reference);
        Path heard = Files.writeString(folder.resolve("heard.txt"), hypothesis);
        return UsageTest.run(Stream.concat(Stream.of("wer", said.toString(), heard.toString()), Stream.of(options))
                .toArray(String[]::new));
    }
}
