package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Aloud.ENGLISH;
import static dev.antiphon.talker.reading.Aloud.english;
import static dev.antiphon.talker.reading.Aloud.phrases;
import static dev.antiphon.talker.reading.Aloud.said;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.talker.text.Phrase;
import dev.antiphon.talker.text.Phraser;
import dev.antiphon.talker.text.Word;
import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading text that arrives in pieces. */
class StreamingTest {
    private static final String[] PARTS =
            ("word|New|York|May|Jan|Dr|St|IV|Henry|AB|kg|m|s|x|pm|p.m|EST|million|th|com|etc|é|𝐁|π"
                            + "|0|1|4|12|30|007|555|1990|4567|1,000|99999999999999999999|½|²|$|€|%|°|+|=|@|/|:|-|–|'|\"|(|)|#|*|**|^"
                            + "| | | | | | | | |.|.|. |,|, |? |\n|😀|https://")
                    .split("\\|", -1);

    @Test
    void abbreviationsAndInitialsEndNoSentence() {
        assertThat(english("Prof. K. Lane lives on Mt. Hope. Ring her."))
                .isEqualTo("Professor K. Lane lives on Mount Hope.|Ring her.");
    }

    @Test
    void aDecimalInThreePiecesIsOneNumber() {
        assertThat(english("It weighs 7", ".", "25 kilos.")).isEqualTo("It weighs seven point two five kilos.");
    }

    @Test
    void aSentenceThatEndsInANumberIsNotHeldBack() {
        assertThat(said(new Phraser(ENGLISH, Lexicon.EMPTY, false).append("The score was 8.5. Well")))
                .isEqualTo("The score was eight point five.");
    }

    @Test
    void markdownInPiecesIsSilentAndLosesNoWord() {
        assertThat(english("## Plan\n- Pack *", "*two** coats")).isEqualTo("Plan.|Pack two coats,");
    }

    @Test
    void emojiAreSilentWithTheirJoinersAndSelectors() {
        assertThat(english("Booked 👩‍🚀 for Friday ✔️")).isEqualTo("Booked for Friday,");
    }

    @Test
    void aPieceWithNothingToSayIsPassedOver() {
        assertThat(english("Hmm.", "…", "42.")).isEqualTo("Hmm.|forty two.");
    }

    @Test
    void theCurrencyFollowsItsAmount() {
        assertThat(english("Pay $1,204.05 or $1."))
                .isEqualTo("Pay one thousand two hundred four dollars and five cents or one dollar.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "That is a good question, a",
                "Sure. H",
                "It costs $5. T",
                "It opened in 1990, a",
                "We can meet on July 4, a",
                "We can meet at 5 pm. W",
                "It weighs about 5 kg. T",
                "Write to me at a@b.com. T",
                "Here is the whole list:\n1",
                "It ends on a Friday in May. 1"
            })
    void theFirstPhraseWaitsForOneLetterOfTheNextAndNoMore(String text) {
        assertThat(new Phraser(ENGLISH, Lexicon.EMPTY, false).append(text)).hasSize(1);
    }

    @Test
    void eachWrittenWordHasItsOwnSpanAndSaying() {
        String text = "😀 On 4 July 1776, **$2.5** million (5 kg).";

        assertThat(phrases(ENGLISH, Lexicon.EMPTY, true, text).getFirst().words())
                .map(word -> written(text, word) + "=" + word.spoken())
                .containsExactly(
                        "On=On",
                        "4=the fourth of",
                        "July=July",
                        "1776=seventeen seventy six",
                        "$2.5=two point five",
                        "million=million dollars",
                        "5=(five",
                        "kg=kilograms)");
    }

    @Test
    void neitherALongRunNorHalvingCutsADate() {
        for (int words = 60; words < 85; words++) {
            assertThat(said(phrases(ENGLISH, Lexicon.EMPTY, true, "on ".repeat(words) + "July 4, 1776 it rained.")))
                    .contains("July fourth seventeen seventy six");
        }
        Phrase phrase =
                phrases(ENGLISH, Lexicon.EMPTY, true, "On July 4, 1776.").getFirst();
        assertThat(said(phrase.halves())).isEqualTo("On,|July fourth seventeen seventy six.");
    }

    @Test
    void anyTextReadsTheSameHoweverItIsSlicedAndEveryLetterIsInAWord() {
        Lexicon lexicon = Lexicon.EMPTY.with(Map.of("New York", "the city", "com", "calm"));
        Random random = new Random(5);
        for (int round = 0; round < 1000; round++) {
            String text = random.ints(random.nextInt(30), 0, PARTS.length)
                    .mapToObj(i -> PARTS[i])
                    .collect(joining());
            String[] characters =
                    text.codePoints().mapToObj(Character::toString).toArray(String[]::new);
            List<Phrase> phrases = phrases(ENGLISH, lexicon, false, text);

            assertThat(phrases(ENGLISH, lexicon, false, characters)).as(text).isEqualTo(phrases);
            assertCovers(text, phrases);
        }
    }

    @Test
    void choosingRulesByAWordsOpeningLeavesOutNoneThatApplies() throws IOException {
        String text =
                Files.readString(Fixtures.root().resolve("talker-service/src/test/resources/english-readings.txt"));
        for (int start = 0; start < text.length(); start++) {
            String window = text.substring(Math.max(0, start - 20), Math.min(text.length(), start + 40));
            Match fast = new Match(window, Math.min(start, 20));
            Match reference = new Match(window, Math.min(start, 20));

            assertThat(ENGLISH.rules().read(fast) ? fast.end() : -1)
                    .as(window)
                    .isEqualTo(ENGLISH.rules().readByAll(reference) ? reference.end() : -1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "1-", "1,000", "a.", "a@", "$", "](", "<a ", "1 ", "http://a/"})
    void aLongRunIsCutIntoPhrasesThatCanBeSpoken(String part) {
        String text = "x " + part.repeat(2000 / part.length());

        assertCovers(text, phrases(ENGLISH, Lexicon.EMPTY, true, text));
    }

    private static void assertCovers(String text, List<Phrase> phrases) {
        int[] characters = text.codePoints().toArray();
        BitSet inWords = new BitSet();
        int covered = 0;
        for (Phrase phrase : phrases) {
            assertThat(phrase.start()).as(text).isEqualTo(covered);
            assertThat(said(List.of(phrase)).length()).as(text).isLessThan(400);
            for (Word word : phrase.words()) {
                assertThat(word.start()).as(text).isBetween(Math.max(covered, inWords.length()), word.end() - 1);
                assertThat(word.end()).as(text).isLessThanOrEqualTo(phrase.end());
                inWords.set(word.start(), word.end());
            }
            covered = phrase.end();
        }
        assertThat(covered).as(text).isEqualTo(characters.length);
        for (int i = 0; i < characters.length; i++) {
            assertThat(inWords.get(i) || !Character.isLetterOrDigit(characters[i]))
                    .as(text)
                    .isTrue();
        }
    }

    private static String written(String text, Word word) {
        return text.substring(text.offsetByCodePoints(0, word.start()), text.offsetByCodePoints(0, word.end()));
    }
}
