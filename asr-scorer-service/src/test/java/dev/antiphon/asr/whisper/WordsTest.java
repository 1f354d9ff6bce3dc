package dev.antiphon.asr.whisper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.asr.whisper.Passage.Piece;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordsTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            true;  _I|_don|'t|_know|.;       _I 0-1/_don't 1-3/_know. 3-4
            true;  _"|Go|,|"|_42|-|line|_5|%; _"Go," 1-2/_42-line 4-7/_5% 7-9
            true;  _Quoi|_?|_¿|Qué|_-|_no;   _Quoi_? 0-1/_¿Qué_- 3-4/_no 5-6
            false; 用|Ja|va|写;                用 0-1/Java 1-3/写 3-4
            false; 今天|好|，|我|。;           今天 0-1/好， 1-2/我。 3-4
            """)
    void punctuationStaysWithItsWordButTakesNoTime(boolean atSpaces, String pieces, String words) {
        List<Piece> given = Stream.of(pieces.replace('_', ' ').split("\\|", -1))
                .map(text -> new Piece(text, 1, 0))
                .toList();

        assertThat(Words.split(given, atSpaces))
                .map(word -> word.text().replace(' ', '_') + " " + word.from() + "-" + word.until())
                .containsExactly(words.split("/", -1));
    }

    @Test
    void marksAloneAreNoWord() {
        assertThat(Words.split(List.of(new Piece(" ♪", 1, 0), new Piece(".", 1, 0)), true))
                .isEmpty();
    }

    @Test
    void thePathFollowsTheWeightAndNeverGoesBack() {
        float[][] weights = {
            {1, 1, -1, -1, -1, -1, 1},
            {-1, -1, 1, 1, 1, -1, -1},
            {1, -1, -1, -1, -1, 1, 1}
        };
        assertThat(TimeWarp.firstFrames(weights)).containsExactly(0, 2, 5);
        assertThat(TimeWarp.firstFrames(new float[][] {{1}, {1}, {1}})).containsExactly(0, 0, 0);
    }
}
