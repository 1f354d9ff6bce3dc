package dev.antiphon.stage.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SlicerTest {
    private final List<String> out = new ArrayList<>();
    private long now;
    private final Slicer slicer = new Slicer(() -> now, new Slicer.Sink() {
        @Override
        public void slice(int offset, String text) {
            out.add(offset + ":" + text);
        }

        @Override
        public void end(int length, boolean sentenceFinished) {
            out.add("end " + length + " " + sentenceFinished);
        }
    });

    private void append(String... tokens) {
        List.of(tokens).forEach(slicer::append);
    }

    @Test
    void sendsEachTokenAtOnceUntilTheFirstPhraseHasEnded() {
        append("It is 7", ".", "25", ".", " Go", " on");
        assertThat(out).containsExactly("0:It is 7", "7:.", "8:25", "10:.", "11: Go");
    }

    @Test
    void laterTextLeavesAfterTwentyMilliseconds() {
        append("Hi.", " A");
        out.clear();
        append(" b");
        now += Slicer.LINGER_NANOS - 1;
        append(" c");
        slicer.tick();
        assertThat(out).isEmpty();
        assertThat(slicer.nanosUntilDue()).hasValue(1);

        now++;
        slicer.tick();
        assertThat(out).containsExactly("5: b c");
        assertThat(slicer.nanosUntilDue()).isEmpty();
    }

    @Test
    void laterTextLeavesAsSoonAsASliceIsFull() {
        append("Hi.", " A");
        out.clear();
        append("😀".repeat(27));
        assertThat(out).isEmpty();
        append("😀x");
        assertThat(out).containsExactly("5:" + "😀".repeat(28));
    }

    @Test
    void handsOverNothingAfterTheEnd() {
        append("Over by the");
        slicer.end();
        append(".");
        slicer.end();
        assertThat(out).containsExactly("0:Over by the", "end 11 false");
    }

    @Test
    void countsTextThatStillWaitedWhenDecidingWhetherTheSentenceIsFinished() {
        append("Hi.", " He", " said \"stop!\"");
        slicer.end();
        assertThat(out).endsWith("6: said \"stop!\"", "end 19 true");
    }

    @Test
    void anEmptyTurnIsUnfinished() {
        slicer.end();
        assertThat(out).containsExactly("end 0 false");
    }

    @Test
    void anyTextAtAnyPaceArrivesWhole() throws InterruptedException {
        List<String> tokens = List.of("Hello", ". ", " word", "。", "世界", "😀", "!", "a very long token ".repeat(4));
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            TurnText received = new TurnText();
            Slicer sender = new Slicer(() -> now, new Slicer.Sink() {
                @Override
                public void slice(int offset, String text) {
                    assertThat(text.codePoints().toArray())
                            .hasSizeBetween(1, 28)
                            .doesNotContain(0xD83D, 0xDE00);
                    received.slice(offset, text);
                }

                @Override
                public void end(int length, boolean sentenceFinished) {
                    received.end(length, sentenceFinished);
                }
            });
            StringBuilder sent = new StringBuilder();
            for (int i = random.nextInt(40); i > 0; i--) {
                String token = tokens.get(random.nextInt(tokens.size()));
                sent.append(token);
                sender.append(token);
                now += random.nextLong(Slicer.LINGER_NANOS);
                sender.tick();
            }
            sender.end();
            TurnText.Piece piece = received.take();
            assertThat(piece.text()).isEqualTo(sent.toString());
            assertThat(piece.last()).isTrue();
        }
    }
}
