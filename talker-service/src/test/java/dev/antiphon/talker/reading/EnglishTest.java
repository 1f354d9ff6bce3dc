package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Aloud.bare;
import static dev.antiphon.talker.reading.Aloud.english;
import static dev.antiphon.talker.reading.Aloud.phrases;
import static dev.antiphon.talker.reading.Aloud.said;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class EnglishTest {
    @ParameterizedTest
    @CsvFileSource(resources = "/english-readings.txt", delimiterString = " => ", quoteCharacter = '¬')
    void saysWhatAPersonWould(String written, String spoken) {
        assertThat(bare(english(written))).isEqualTo(bare(spoken));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '¬', textBlock = """
            It was signed on July 4, 1776, in town. => It was signed on July fourth seventeen seventy six,|in town.
            Come at 5 p.m. Nobody will know. => Come at five PM.|Nobody will know.
            Come at 5 p.m. EST or 6 p.m. on Friday. => Come at five PM EST or six PM on Friday.
            He left in May. 5 came back. => He left in May.|five came back.
            Figs, nuts, etc. Then go. => Figs, nuts, et cetera.|Then go.
            She is at 12 Oak St. It is red. => She is at twelve Oak Street.|It is red.
            The pages to read are 5 - 10. => The pages to read are five to ten.
            Call 555-123-4567. => Call five five five, one two three, four five six seven.
            """)
    void endsPhrasesOnlyOutsideWhatIsReadAsOne(String written, String expected) {
        assertThat(english(written)).isEqualTo(expected);
    }

    @Test
    void markdownIsHeardAsItsStructure() {
        assertThat(english("""
                # Trip
                1. **Book** at [the site](https://example.com/a_(b) "Title").[^1]
                - [x] pack ![a map](map.png)
                + go<br>now

                | Stop | Fare |
                |:-----|-----:|
                | Oslo | $12 |

                > Quoted
                ```python
                print
                ```
                """))
                .isEqualTo("Trip.|one, Book at the site.|pack a map.|go.|now.|Stop, Fare.|Oslo, twelve dollars.|Quoted."
                        + "|print,");
    }

    @Test
    void theDayComesFirstOutsideAmerica() {
        Language british = new Language("en-GB", "a-british-voice");

        assertThat(said(phrases(british, Lexicon.EMPTY, true, "03/04/2021.")))
                .isEqualTo("the third of April twenty twenty one.");
        assertThat(english("03/04/2021.")).isEqualTo("March fourth twenty twenty one.");
    }

    @Test
    void onlyEnglishTakesTheOrdinalSignForDegrees() {
        Language portuguese = new Language("pt_BR", "a-portuguese-voice");

        assertThat(said(phrases(portuguese, Lexicon.EMPTY, true, "1º andar, nº 5.")))
                .isEqualTo("1º andar, nº 5.");
    }

    @Test
    void anotherLanguageKeepsItsNumbersAndLosesOnlyItsMarkup() {
        assertThat(said(phrases(Aloud.GERMAN, Lexicon.EMPTY, true, "Dr. Ott zahlt **3,50** € [hier](http://a.de).")))
                .isEqualTo("Dr. Ott zahlt 3,50 € hier.");
    }
}
