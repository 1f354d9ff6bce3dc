package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.antiphon.audio.Wav;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code say} makes of standard input. */
class TextInputTest {
    private static final String WESTERN = "The café’s open.\n\n“Tea” costs €3 – or £2.";

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void unicodeIsReadWithOrWithoutItsMark(String charset) {
        for (String text : List.of(WESTERN, "Hi", "Привет, мир 😀", "你好，一起走。\n好")) {
            for (String saved : List.of(text, "\uFEFF" + text, text.replace("\n", "\r\n") + "\r\n")) {
                assertThat(read(saved.getBytes(Charset.forName(charset)))).isEqualTo(text);
            }
        }
    }

    @Test
    void olderAndMixedFilesAreRead() {
        Charset windows = Charset.forName("windows-1252");
        assertThat(read(WESTERN.getBytes(windows))).isEqualTo(WESTERN);
        assertThat(read("Où?".getBytes(windows))).isEqualTo("Où?");
        assertThat(read("caf\u00c3\u00a9 one\ncafé two".getBytes(windows))).isEqualTo("café one\ncafé two");
        assertThat(read("A padded\0\0field.".getBytes(UTF_8))).isEqualTo("A padded field.");
        assertThat(read("One\rtwo\u001a\0\0".getBytes(UTF_8))).isEqualTo("One\ntwo");
        assertThat(read("\uFEFFcafe\u0301\n\uFEFFbar".getBytes(UTF_8))).isEqualTo("café\nbar");
    }

    @Test
    void whatWouldBeMisreadIsRefused() {
        for (byte[] bytes : List.of(
                "Привет, мир".getBytes(Charset.forName("windows-1251")),
                "你好，世界".getBytes(Charset.forName("GBK")),
                Wav.write(new byte[] {0, 0, 1, 2}, 16_000))) {
            assertThatExceptionOfType(CommandException.class)
                    .isThrownBy(() -> read(bytes))
                    .withMessageContaining("save it as UTF-8");
        }
    }

    @Test
    void aLongTextIsCutAtTheBestPause() {
        assertThat(TextParts.of("We all went back home. Prof. Lane, 7.25 kg in hand, stayed.", 40))
                .containsExactly("We all went back home. ", "Prof. Lane, 7.25 kg in hand, stayed.");
        assertThat(TextParts.of("The first part ends here\n\nIt goes. On and on it goes.", 40))
                .containsExactly("The first part ends here\n\n", "It goes. On and on it goes.");
    }

    @Test
    void partsFitAndLoseNothing() {
        Random random = new Random(1);
        List<String> pieces = List.of("word", " ", ". ", "\n", "😀", "好。", "X");
        for (int i = 0; i < 200; i++) {
            String text = random.ints(random.nextInt(80), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            List<String> parts = TextParts.of(text, 12);
            assertThat(String.join("", parts)).isEqualTo(text);
            assertThat(parts)
                    .allMatch(part -> part.codePoints().count() <= 12)
                    .allMatch(part -> UTF_8.newEncoder().canEncode(part));
        }
    }

    private static String read(byte[] bytes) {
        return SayCommand.decode(bytes);
    }
}
