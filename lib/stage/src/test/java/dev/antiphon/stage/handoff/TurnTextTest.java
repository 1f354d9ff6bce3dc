package dev.antiphon.stage.handoff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.stage.handoff.TurnText.Piece;
import org.junit.jupiter.api.Test;

class TurnTextTest {
    private final TurnText text = new TurnText();

    @Test
    void dropsRepeatsAndKeepsTheNewPartOfAnOverlap() throws InterruptedException {
        text.slice(0, "a😀c");
        assertThat(text.take()).isEqualTo(new Piece("a😀c", false, false));
        text.slice(0, "a😀c");
        text.slice(1, "😀cd.");
        text.end(5, true);
        text.end(5, true);
        assertThat(text.take()).isEqualTo(new Piece("d.", true, true));
    }

    @Test
    void failsOnAGap() {
        text.slice(0, "one");
        text.slice(7, " three");
        assertThatThrownBy(text::take).isInstanceOf(HandoffException.class).hasMessageContaining("3 to 7");
    }

    @Test
    void failsWhenTheLastSliceIsMissing() {
        text.slice(0, "one");
        text.end(7, false);
        assertThatThrownBy(text::take).hasMessageContaining("3 characters of a reply of 7");
    }

    @Test
    void failsBeyondItsCap() throws InterruptedException {
        text.slice(0, "x".repeat(TurnText.MAX_LENGTH));
        assertThat(text.take().text()).hasSize(TurnText.MAX_LENGTH);
        text.slice(TurnText.MAX_LENGTH, "x");
        assertThatThrownBy(text::take).hasMessageContaining("longer than");
    }
}
