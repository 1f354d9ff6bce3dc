package dev.antiphon.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTest {
    @ParameterizedTest
    @CsvSource({"我的 iPhone 坏了。,zh", "東京へ行きます。,ja", "안녕하세요,ko", "The sign for water is 水.,", "Привет,", "42,"})
    void onlyEastAsianScriptsNameALanguage(String text, String language) {
        assertThat(Script.language(text).orElse(null)).isEqualTo(language);
    }

    @ParameterizedTest
    @CsvSource({
        "Catch,125,750",
        "全球每年,400,2000",
        "'a, b',50,600",
        "да,50,300",
        "はい,100,600",
        "네,75,500",
        "نعم,75,900",
        "7%,25,1600",
        "𠮷😀,100,1300"
    })
    void eachScriptHasItsOwnSpeakingTime(String text, long leastMs, long longestMs) {
        SpeakingTime time = SpeakingTime.of(text);

        assertThat(time.leastMs()).isEqualTo(leastMs);
        assertThat(time.longestMs()).isEqualTo(longestMs);
        assertThat(time.usualMs()).isStrictlyBetween(leastMs, longestMs);
    }
}
