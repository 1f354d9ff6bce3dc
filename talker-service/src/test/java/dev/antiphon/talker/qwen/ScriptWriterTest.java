package dev.antiphon.talker.qwen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.models.Tokenizer;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.testing.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptWriterTest {
    private static final Tokenizer TOKENIZER = Rig.files(Fixtures.tinyQwenTts()).openTokenizer(Integer.MAX_VALUE);
    private static final Lexicon LEXICON = Lexicon.EMPTY.with(Map.of("SQL", "sequel", "Nguyen", "Win"));

    /** Mostly what the tiny tokenizer has merges within, so that a cut in the wrong place shows. */
    private static final List<String> PARTS = List.of(
            "the", "There", "it", "'s", "'ve", "'t", "isn", "you", " ", " ", "  ", "\n", "\n\n", ".", "...", "?", ",",
            "7", "25", "你好", "世界", "，", "。", "e", "\u0301", "\u1100", "\u1161", "😀", "**", "_", "[", "](x)", "SQL",
            "\u00a0", "\u00ad", "“", "-");

    @AfterAll
    static void close() {
        TOKENIZER.close();
    }

    @Test
    void howeverTextIsSlicedItsTokensAreThoseOfTheWhole() {
        Random random = new Random(1);
        for (int trial = 0; trial < 300; trial++) {
            String text =
                    "go" + random.ints(30, 0, PARTS.size()).mapToObj(PARTS::get).collect(Collectors.joining());
            Script whole = write(text, Integer.MAX_VALUE).getFirst();
            Script sliced = write(text, 1 + random.nextInt(5)).getFirst();

            assertThat(tokens(sliced)).as(text).isEqualTo(tokens(whole)).isEqualTo(TOKENIZER.encode(said(whole)));
            assertThat(sliced.readAfter(sliced.size())).isEqualTo(text.codePointCount(0, text.length()));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '  **Bold**, and _more_ 👍 here.  '     | Bold, and more here.
            See [the docs](https://x.org/a).        | See the docs.
            Ask Nguyen about SQL in snake_case.     | Ask Win about sequel in snake case.
            It is **很好**的, at $7.25 on 3/4.        | It is 很好的, at $7.25 on 3/4.
            今天气温20~25℃，重5㎏。                    | 今天气温20~25℃，重5㎏。
            In C#, 3*4 and 2 ^ 10 are **12** 1024.  | In C#, 3*4 and 2 ^ 10 are 12 1024.
            It is *5* or ~72℉                       | It is 5 or 72℉
            '# Title\\n\\n\\nBody<br>more'          | Title\\nBody\\nmore
            """)
    void markupAndEmojiAreDroppedAndWordsRespelled(String text, String said) {
        assertThat(said(write(text.replace("\\n", "\n"), 3).getFirst())).isEqualTo(said.replace("\\n", "\n"));
    }

    @Test
    void aWordIsReleasedOnceTheNextBegins() {
        List<Script> scripts = new ArrayList<>();
        var writer = new ScriptWriter(TOKENIZER::encode, Lexicon.EMPTY, scripts::add);

        writer.append("Hello");
        assertThat(scripts.getFirst().size()).isZero();
        writer.append(" th");
        assertThat(tokens(scripts.getFirst())).isEqualTo(TOKENIZER.encode("Hello"));
    }

    @Test
    void textWithoutAWordOpensNoScript() {
        assertThat(write("… 👍 ** ?!", 2)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "'It costs 7.25 in the north. ', true, 1030",
        "'今天天气很好，我们一起去公园。', true, 1050",
        "'and so on ', false, 2010",
        "好, false, 2210"
    })
    void aLongTextIsCutAtSentencesIfItHasAnyAndLosesNothing(String part, boolean finished, int mostBytes) {
        String text = part.repeat(5000 / part.getBytes(UTF_8).length);
        List<Script> scripts = write(text, 28);

        assertThat(scripts).hasSizeGreaterThan(2).allSatisfy(script -> {
            assertThat(said(script).getBytes(UTF_8)).hasSizeLessThan(mostBytes);
        });
        assertThat(scripts.getFirst().ending().orElseThrow().sentenceFinished()).isEqualTo(finished);
        assertThat(scripts.stream()
                        .map(ScriptWriterTest::said)
                        .collect(Collectors.joining(part.endsWith(" ") ? " " : "")))
                .isEqualTo(text.strip());
    }

    private static List<Script> write(String text, int slice) {
        List<Script> scripts = new ArrayList<>();
        var writer = new ScriptWriter(TOKENIZER::encode, LEXICON, scripts::add);
        int[] points = text.codePoints().toArray();
        for (long at = 0; at < points.length; at += slice) {
            writer.append(new String(points, (int) at, (int) Math.min(slice, points.length - at)));
        }
        writer.end(true);
        return scripts;
    }

    private static String said(Script script) {
        return script.ending().orElseThrow().text();
    }

    private static int[] tokens(Script script) {
        return IntStream.range(0, script.size()).map(script::token).toArray();
    }
}
