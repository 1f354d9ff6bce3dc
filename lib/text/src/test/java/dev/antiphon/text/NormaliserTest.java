package dev.antiphon.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NormaliserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            Mr. Lane won't say he's been here.       | mister lane will not say he has been here
            Um, they're [cough] late (as ever)!      | they are late
            The colour of a naïve Encyclopædia       | the color of a naive encyclopaedia
            two hundred and six                      | 206
            nineteen eighty-four                     | 1984
            three million five hundred thousand      | 3500000
            one oh five, double seven                | 10577
            the twenty-first and the 22nd            | the 21st and the 22nd
            in the nineteen sixties                  | in the 1960s
            minus seven point two five               | -7.25
            two and a half million                   | 2500000
            an hour and a half                       | an hour and a half
            $1,204.05                                | $1204.05
            twelve dollars and five cents            | $12.05
            $0.07                                    | ¢7
            ten per cent, or 10%                     | 10% or 10%
            one of the 1s                            | one of the ones
            a plus for the dollar, per se            | a plus for the dollar per se
            an A4 sheet                              | an a 4 sheet
            """)
    void englishIsWrittenOneWay(String text, String expected) {
        Normaliser english = Normaliser.forLanguage("en-GB", Map.of("colour", "color"));
        assertThat(String.join(" ", english.words(text))).isEqualTo(expected);
    }

    @Test
    void chineseIsScoredByCharacterWithoutPunctuation() {
        assertThat(Normaliser.forLanguage("zh", Map.of()).words("你好，（世界）！ Ａ1"))
                .containsExactly("你", "好", "世", "界", "a", "1");
    }

    @Test
    void otherScriptsKeepTheirCombiningMarks() {
        assertThat(Normaliser.forLanguage("hi", Map.of()).words("नमस्ते, दुनिया।"))
                .containsExactly("नमस्ते", "दुनिया");
        assertThat(Normaliser.forLanguage("fr", Map.of()).words("E\u0301té ✔️ chaud !"))
                .containsExactly("été", "chaud");
    }
}
