package dev.antiphon.eval.wer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.result.JsonFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class TranscriptsTest {
    @TempDir
    Path folder;

    @Test
    void digitsEqualSpelledNumbers() throws IOException {
        assertThat(json("We packed forty two boxes.", "we packed 42 boxes")
                        .get("wer")
                        .asDouble())
                .isZero();
    }

    @Test
    void errorsArePooledAndNotAveraged() throws IOException {
        String perfect = "the quick brown fox jumps over the lazy dog\n";

        JsonNode json = json("yes\n" + perfect, "guess\n" + perfect);

        assertThat(json.get("wer").asDouble()).isEqualTo(0.1);
        assertThat(json.get("above_half").toString()).isEqualTo("1");
        assertThat(json.get("wer_of_rest").asDouble()).isZero();
    }

    @Test
    void speechForAnEmptyReferenceIsInsertions() throws IOException {
        JsonNode json = json("\nopen the west door\n", "bye now\nopen the west door\n");

        assertThat(json.get("wer").asDouble()).isEqualTo(0.5);
        assertThat(json.get("insertions").asInt()).isEqualTo(2);
        assertThat(json.at("/worst/0/wer").isNull()).isTrue();
    }

    @Test
    void aMissingOutputIsDeletionsAndIsReported() throws IOException {
        Scores scores = score(null, "we went down the hill\nthey came up the road\n", "we went down the hill\n\n");

        assertThat(scores.json(0))
                .startsWith("{\"wer\":0.5,\"substitutions\":0,\"deletions\":5,\"insertions\":0,\"reference_words\":10,")
                .contains("\"tail_cuts\":0", "\"no_output\":[2]");
        assertThat(scores.text(0)).contains("No output             1, counted as deletions: line 2");
    }

    @Test
    void halfIsNotAboveHalfAndNoRestHasNoRate() throws IOException {
        assertThat(json("red door", "bed door").get("above_half").asInt()).isZero();
        assertThat(json("red door", "bed floor").get("wer_of_rest").isNull()).isTrue();
    }

    @Test
    void howAFileWasSavedDoesNotMatter() throws IOException {
        assertThat(json("\uFEFFThe colour.\r\n\r\nRed!\r\n\r\n \r\n", "the color\n\nbed"))
                .isEqualTo(json("the color\n\nred\n", "the color\n\nbed\n"));
    }

    @Test
    void theWorstLinesComeFirstWithTheirColumns() throws IOException {
        Scores scores = score(
                null,
                "all is well\nshut the heavy gate now\nsit down\nit was a long day",
                "all is well\nshot the heavy\nsit down now\nit was a long bay");

        assertThat(scores.text(2)).isEqualTo("""
                WER 33.33% (2 substitutions, 2 deletions, 1 insertion in 15 words), over 4 lines
                  Lines above 50%       1
                  WER of the rest       20.00%
                  Cut tails             1
                  Last word wrong       1
                  Added speech          1

                Line 2: WER 60.00% (1 substitution, 2 deletions, 0 insertions in 5 words), tail cut
                  REF shut the heavy gate now
                  HYP shot the heavy **** ***
                      S              D    D

                Line 3: WER 50.00% (0 substitutions, 0 deletions, 1 insertion in 2 words), added speech
                  REF sit down ***
                  HYP sit down now
                               I""");
    }

    @Test
    void chineseIsScoredByCharacterWhichTakesTwoCells() throws IOException {
        assertThat(score(null, "今天三点，下雨。", "今天3点雨").text(1))
                .startsWith("CER 33.33%")
                .endsWith("""
                  REF 今 天 三 点 下 雨
                  HYP 今 天 3  点 ** 雨
                            S     D\
                """);
    }

    @Test
    void aLongLineIsWrappedAndLosesNoWord() throws IOException {
        List<String> lines = score(null, "window ".repeat(40), "window ".repeat(39))
                .text(1)
                .lines()
                .filter(line -> line.startsWith("  REF"))
                .toList();

        assertThat(lines).hasSize(4).containsOnly("  REF" + " window".repeat(10));
    }

    @Test
    void chineseAmongEnglishIsWarnedOf() throws IOException {
        String mixed = "the rain stopped at noon\n下雨了\n";

        assertThat(score(null, mixed, mixed).warnings())
                .singleElement()
                .asString()
                .contains("line 2", "--language zh");
        assertThat(score("zh-CN", mixed, mixed).warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    | a/b/c// | a/b/   | has 3 lines but
                    | a/      | a/b/   | hypothesis.txt has 2 lines
                    | //      | a/b/   | no reference words
                    | ?!/     | a/     | no reference words
            en      | 下雨了   | 下雨    | use --language zh
                    | नमस्ते    | नमस्ते   | name its language
                    | 雨が降る | 雨      | name its language
            english | a       | a      | no language 'english'
            """)
    void whatCannotBeScoredIsRefused(String language, String reference, String hypothesis, String words) {
        assertThatThrownBy(() -> score(language, reference.replace('/', '\n'), hypothesis.replace('/', '\n')))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(words);
    }

    private JsonNode json(String reference, String hypothesis) throws IOException {
        return JsonFiles.MAPPER.readTree(score("en", reference, hypothesis).json(5));
    }

    private Scores score(String language, String reference, String hypothesis) throws IOException {
        return Transcripts.read(
                        Files.writeString(folder.resolve("reference.txt"), reference),
                        Files.writeString(folder.resolve("hypothesis.txt"), hypothesis))
                .score(language, () -> Map.of("colour", "color"));
    }
}
