package dev.antiphon.talker.text;

import static dev.antiphon.talker.reading.Aloud.said;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.talker.reading.Aloud;
import dev.antiphon.talker.reading.Language;
import dev.antiphon.talker.reading.Lexicon;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhraserTest {
    private static final Language CHINESE = new Language("zh_CN", "a-chinese-voice");

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            Done. See you at the harbour => Done.|See you at the harbour,
            Prof. K. Lane lives on Mt. Hope. Ring her. => Prof. K. Lane lives on Mt. Hope.|Ring her.
            It weighs 7.25 kilos, or .5 more. => It weighs 7.25 kilos,|or .5 more.
            The score was 8.5. Well done. => The score was 8.5.|Well done.
            Hmm.…42. => Hmm.|42.
            Hmm. … 42. => Hmm.|42.
            Well... maybe. => Well, maybe.
            So do I. Then the U.S. Army came at 5 p.m. Nobody knew. => So do I.|Then the U.S. Army came at 5 p.m.|Nobody knew.
            Figs etc. are in No. 5. He said no. Why? => Figs etc. are in No. 5.|He said no.|Why?
            "Stop!" he said. "Go." => "Stop "! he said.|"Go ".
            Sure, the river is long, wide and slow. Boats use it, as ever. => Sure, the river is long,|wide and slow.|Boats use it, as ever.
            Yes. The river is rather long, and slow. => Yes.|The river is rather long, and slow.
            Pay $1,204.05 at 10:30 & save 5%! => Pay $1,204.05 at 10:30 & save 5%!
            It is -5 - cold—very. => It is -5; cold; very.
            Booked 👩‍🚀 for Friday ✔️ => Booked for Friday,
            **Done!** 🎉 => Done!
            你好，世界。再见！ => 你好, 世界.|再见!
            """)
    void splitsWhereASpeakerWould(String text, String expected) {
        assertThat(said(phrases(false, text))).isEqualTo(expected);
    }

    @Test
    void linesEndPhrasesAndTheirMarkupIsSilent() {
        assertThat(said(phrases(false, "## Plan\n- Pack *", "*two** coats\n\n---\n1. Leave early\nand walk.")))
                .isEqualTo("Plan.|Pack two coats.|1, Leave early and walk.");
    }

    @Test
    void aSentenceIsReleasedAsSoonAsTheNextBegins() {
        Phraser phraser = new Phraser(CHINESE, Lexicon.EMPTY, false);

        assertThat(phraser.append("The score was 8.")).isEmpty();
        assertThat(said(phraser.append("5. W"))).isEqualTo("The score was 8.5.");
    }

    @Test
    void textThatIsAlreadyWholeIsNotCutAtAClause() {
        assertThat(phrases(true, "The river is rather long, and slow.")).hasSize(1);
    }

    @Test
    void nothingFollowsTheLastPhrase() {
        assertThat(phrases(false, "The river is rather long, and slow. It floods. \n"))
                .extracting(Phrase::pause)
                .containsExactly(Phrase.Pause.CLAUSE, Phrase.Pause.SENTENCE, Phrase.Pause.NONE);
    }

    @Test
    void textWithNothingToSayKeepsItsSpan() {
        assertThat(phrases(false, "… 🎉")).containsExactly(new Phrase(0, 3, List.of(), Phrase.Pause.NONE));
        assertThat(phrases(false, "")).isEmpty();
    }

    @Test
    void aLongRunIsCutAtItsLastClauseOrElseAtASpace() {
        String run = "on and on ".repeat(15);

        assertThat(said(phrases(true, run + "it went, " + run + "again.")))
                .isEqualTo(run + "it went,|" + run + "again.");
        assertThat(said(phrases(true, run + run + "again.")))
                .isEqualTo("on and on ".repeat(24).strip() + ",|" + "on and on ".repeat(6) + "again.");
    }

    @Test
    void anyTextIsCoveredWithoutLossHoweverItIsSliced() {
        String[] parts = {
            "word",
            "Dr",
            "K",
            "7",
            "𠮷",
            "é",
            " ",
            " ",
            " ",
            ".",
            ". ",
            ", ",
            "? ",
            "\n",
            "…",
            "*",
            "\"",
            "😀",
            "—",
            "。",
            "x".repeat(70),
            "$".repeat(40),
            "and so on ".repeat(12)
        };
        Random random = new Random(3);
        for (int round = 0; round < 300; round++) {
            String[] slices = random.ints(random.nextInt(60), 0, parts.length)
                    .mapToObj(i -> parts[i])
                    .toArray(String[]::new);
            String text = String.join("", slices);
            List<Phrase> phrases = phrases(false, slices);

            assertThat(phrases).isEqualTo(phrases(false, text));
            assertThat(letters(said(phrases))).isEqualTo(letters(text));
            int covered = 0;
            for (Phrase phrase : phrases) {
                assertThat(phrase.start()).isEqualTo(covered);
                assertThat(phrase.words().stream()
                                .mapToInt(word -> word.spoken().length())
                                .sum())
                        .isLessThanOrEqualTo(Phraser.LONGEST_PHRASE);
                for (Word word : phrase.words()) {
                    String raw = text.substring(
                            text.offsetByCodePoints(0, word.start()), text.offsetByCodePoints(0, word.end()));
                    assertThat(letters(word.spoken())).isEqualTo(letters(raw));
                }
                covered = phrase.end();
            }
            assertThat(covered).isEqualTo(text.codePointCount(0, text.length()));
        }
    }

    /** Another language's voice is given numbers and abbreviations as they are written. */
    private static List<Phrase> phrases(boolean wholeText, String... slices) {
        return Aloud.phrases(CHINESE, Lexicon.EMPTY, wholeText, slices);
    }

    private static String letters(String text) {
        return text.replaceAll("[^\\p{L}\\p{N}]", "");
    }
}
