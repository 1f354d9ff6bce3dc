package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Aloud.ENGLISH;
import static dev.antiphon.talker.reading.Aloud.english;
import static dev.antiphon.talker.reading.Aloud.phrases;
import static dev.antiphon.talker.reading.Aloud.said;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptGuardTest {
    @ParameterizedTest
    @CsvSource({
        "你好, Han (Chinese)",
        "Привет, Cyrillic",
        "مرحبا, Arabic",
        "नमस्ते, Devanagari",
        "λόγος, Greek",
        "poʊst, phonetic"
    })
    void oneForeignWordRefusesAWholeText(String word, String script) {
        assertThatThrownBy(() -> whole(ENGLISH, "They say " + word + " there."))
                .isInstanceOf(UnspeakableException.class)
                .hasMessageStartingWith(
                        "the voice an-english-voice cannot speak the " + script + " script, as in '" + word);
    }

    @Test
    void aLiveReplyPassesOverAQuotedWord() {
        assertThat(english("The word 你好 (nǐ hǎo) means hello.")).isEqualTo("The word (ni hao) means hello.");
    }

    @Test
    void aLiveReplyThatIsMostlyForeignIsRefused() {
        assertThatThrownBy(() -> english("OK. Привет, как у вас дела сегодня вечером?"))
                .hasMessageContaining("Cyrillic");
        assertThatThrownBy(() -> english("你好")).hasMessageContaining("Han");
    }

    @Test
    void greekSymbolsAndAccentedNamesAreSpoken() {
        assertThat(whole(ENGLISH, "Nguyễn of Łódź says Δt is 2πr in the 𝐁𝐢𝐠 café."))
                .isEqualTo("Nguyen of Lódz says Δ t is two π r in the Big café.");
    }

    @Test
    void aVoiceSpeaksItsOwnScriptAndLatin() {
        Language russian = new Language("ru-RU", "a-russian-voice");

        assertThat(whole(russian, "Привет, Linux 5.")).isEqualTo("Привет, Linux 5.");
        assertThat(whole(new Language("el-GR", "a-greek-voice"), "Το σπίτι.")).isEqualTo("Το σπίτι.");
        assertThatThrownBy(() -> whole(russian, "你好")).hasMessageContaining("a-russian-voice");
    }

    private static String whole(Language language, String text) {
        return said(phrases(language, Lexicon.EMPTY, true, text));
    }
}
