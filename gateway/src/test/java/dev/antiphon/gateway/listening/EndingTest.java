package dev.antiphon.gateway.listening;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EndingTest {
    @ParameterizedTest
    @ValueSource(strings = {"Yes.", "What is it made of?", "She said \"stop!\" ", "Call the band.", "你好。", "", "..."})
    void finished(String transcript) {
        assertThat(Ending.of(transcript)).isEqualTo(Ending.FINISHED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Turn it on.", "The thing is.", "my number is five five", "So."})
    void doubtful(String transcript) {
        assertThat(Ending.of(transcript)).isEqualTo(Ending.DOUBTFUL);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Eggs and.",
                "Where is THE?",
                "A ticket to.",
                "Um.",
                "First,",
                "I think...",
                "Wait—",
                "I’m.",
                "我想，"
            })
    void unfinished(String transcript) {
        assertThat(Ending.of(transcript)).isEqualTo(Ending.UNFINISHED);
    }
}
