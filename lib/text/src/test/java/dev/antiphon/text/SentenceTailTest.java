package dev.antiphon.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SentenceTailTest {
    @ParameterizedTest
    @ValueSource(strings = {"There you go.", "He said \"stop!\"", "Really?’) \n", "好。」", "Well…", "对吗？\u00a0"})
    void aClosingMarkFinishesASentenceHoweverTheTextIsSliced(String text) {
        assertThat(finished(text)).isTrue();
        assertThat(finished(text.split(""))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Over by the", "Done. But", "first,", "Look. (", "Nice. 👍", "\")"})
    void anythingElseDoesNot(String text) {
        assertThat(finished(text)).isFalse();
    }

    @Test
    void anEmptyHandoffKeepsTheEarlierTail() {
        assertThat(finished("Stop!", "")).isTrue();
    }

    @Test
    void onlyTheLastSixteenCharactersCount() {
        assertThat(finished("👍👍.", " ".repeat(15))).isTrue();
        assertThat(finished("👍👍.", " ".repeat(16))).isFalse();
    }

    private static boolean finished(String... slices) {
        SentenceTail tail = new SentenceTail();
        for (String slice : slices) {
            tail.append(slice);
        }
        return tail.isFinished();
    }
}
