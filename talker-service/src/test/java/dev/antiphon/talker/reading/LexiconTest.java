package dev.antiphon.talker.reading;

import static dev.antiphon.talker.reading.Aloud.phrases;
import static dev.antiphon.talker.reading.Aloud.said;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LexiconTest {
    private static final Map<String, String> ENTRIES = Map.of("nginx", "engine x", "Zoë", "zo, ee");

    @TempDir
    private Path folder;

    @Test
    void entriesMatchWholeWordsAndTheLongestWins() {
        Lexicon lexicon =
                Lexicon.EMPTY.with(Map.of("nginx", "engine x", "US", "the States", "New", "noo", "New York", "NYC"));

        assertThat(say(lexicon, "NGINX's nginxes let us in the US see New York and New Yorkers."))
                .isEqualTo("engine x's nginxes let us in the the States see NYC and noo Yorkers.");
    }

    @Test
    void aRequestOutranksTheServerAndBothOutrankTheRules() {
        Lexicon server = Lexicon.EMPTY.with(Map.of("SQL", "S Q L", "kg", "kilos", "AB-01", "the pump"));

        assertThat(say(server.with(Map.of("sql", "sequel")), "SQL says AB-01 is 5 kg."))
                .isEqualTo("sequel says the pump is five kilos.");
    }

    @Test
    void itAppliesInEveryLanguage() {
        Lexicon lexicon = Lexicon.EMPTY.with(Map.of("银行", "yin hang"));

        assertThat(said(phrases(new Language("zh-CN", "a-chinese-voice"), lexicon, true, "去银行了。")))
                .isEqualTo("去 yin hang 了.");
    }

    @Test
    void anEntryWithAnOrdinalSignMatchesInEveryLanguage() {
        Lexicon lexicon = Lexicon.EMPTY.with(Map.of("nº", "numero"));

        assertThat(say(lexicon, "nº one.")).isEqualTo("numero one.");
        assertThat(said(phrases(Aloud.GERMAN, lexicon, true, "nº eins."))).isEqualTo("numero eins.");
    }

    @Test
    void aFileInAnotherEncodingIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("words"), "Привет = здравствуй", Charset.forName("windows-1251"));

        assertThatThrownBy(() -> LexiconFile.read(file)).hasMessageContainingAll(file.toString(), "save it as UTF-8");
    }

    @Test
    void aBadEntryIsNamed() {
        assertThatThrownBy(() -> Lexicon.EMPTY.with(Map.of(" ", "space"))).hasMessageContaining("an empty word");
        assertThatThrownBy(() -> Lexicon.EMPTY.with(Map.of("la", "la ".repeat(99))))
                .hasMessage("the pronunciation of 'la' is longer than 200 characters");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# Names\nnginx = engine x\n\nZoë = zo, ee",
                "nginx\tengine x\t\r\nZoë\tzo, ee\t\r\n\t\t\r\n",
                "Our words,,\nWord,Pronunciation,Note\nnginx, engine x,web\n\"Zoë\",\"zo, ee\",\n",
                "```\nSay as;Term\nengine x;nginx\nzo, ee;Zoë\n```",
                "sep=;\rnginx;engine x\rZoë;zo, ee\r",
                "nginx: engine x\nZoë: \"zo, ee\"\n",
                "{\"nginx\": \"engine x\", \"Zoë\": \"zo, ee\",}"
            })
    void aFileIsReadInAnyUsualLayout(String text) throws IOException {
        assertThat(LexiconFile.read(Files.writeString(folder.resolve("words"), text)))
                .isEqualTo(ENTRIES);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, true", "UTF-16LE, true", "UTF-16BE, true", "UTF-16LE, false", "windows-1252, false"})
    void aFileIsReadInAnyUsualEncoding(String encoding, boolean marked) throws IOException {
        String text = (marked ? "\uFEFF" : "") + "nginx = engine x\nZoë = zo, ee\n";

        assertThat(LexiconFile.read(Files.writeString(folder.resolve("words"), text, Charset.forName(encoding))))
                .isEqualTo(ENTRIES);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            a = b⏎c d => line 2: 'c d' has no pronunciation
            ⏎⏎a = b⏎c d => line 4: 'c d' has no pronunciation
            a = b⏎a = c => line 2: 'a' is given as both 'b' and 'c'
            a,b⏎c,d,e => line 2: it has more than two columns
            {"a": 1} => the pronunciation of 'a' must be a string
            {⏎"a" "b"} => line 2: it is not valid JSON
            """)
    void aDoubtfulFileIsRefusedWithItsLine(String text, String cause) throws IOException {
        Path file = Files.writeString(folder.resolve("words"), text.replace('⏎', '\n'));

        assertThatThrownBy(() -> LexiconFile.read(file)).hasMessageContainingAll(file.toString(), cause);
    }

    private static String say(Lexicon lexicon, String text) {
        return said(phrases(Aloud.ENGLISH, lexicon, true, text));
    }
}
