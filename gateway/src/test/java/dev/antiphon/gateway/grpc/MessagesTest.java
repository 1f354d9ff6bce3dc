package dev.antiphon.gateway.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.Signal.Mark;
import dev.antiphon.v1.FrameBatch;
import dev.antiphon.v1.TextSpan;
import org.junit.jupiter.api.Test;

class MessagesTest {
    @Test
    void aNumberIsVoicedOnlyWithItsLastSpokenWord() {
        // "Pay 42 now." is said as four words.
        FrameBatch.Builder batch = FrameBatch.newBuilder().setFrameCount(45).setSpan(span(0, 11));
        batch.addWordsBuilder().setSpan(span(0, 3)).setEndFrame(10);
        batch.addWordsBuilder().setSpan(span(4, 6)).setEndFrame(20);
        batch.addWordsBuilder().setSpan(span(4, 6)).setEndFrame(30);
        batch.addWordsBuilder().setSpan(span(7, 10)).setEndFrame(40);

        assertThat(new Messages.Batch(batch.build()).marks())
                .containsExactly(new Mark(10, 3), new Mark(30, 6), new Mark(40, 10), new Mark(45, 11));
    }

    private static TextSpan span(int start, int end) {
        return TextSpan.newBuilder().setStart(start).setEnd(end).build();
    }
}
