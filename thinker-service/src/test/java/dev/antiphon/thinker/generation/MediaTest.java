package dev.antiphon.thinker.generation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.thinker.vision.Frame;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Where pictures stand in messages. Here a picture's file is a letter, shown ten times, or once if it is coarse. */
class MediaTest {
    @Test
    void picturesKeepTheirPlacesWhenToolsAreSpelledOut() {
        var tools = new Tools(List.of(new Tools.Tool("look", "", "")), false, "");
        List<Message> messages = List.of(
                new Message("system", "Be like this.").withMedia(List.of(picture(8, "A"))),
                new Message("tool", "🙂, seen", List.of(), "x", List.of(picture(0, "B"), picture(1, "C"))));
        assertThat(shown(tools.spellOut(messages)))
                .startsWith("Be like AAAAAAAAAAthis.\n\nYou can call")
                .endsWith("<tool_response>\nBBBBBBBBBB🙂CCCCCCCCCC, seen\n</tool_response>");
    }

    @Test
    void picturesTurnCoarseAndThenGoOldestFirstAndTheLastStays() {
        var message = new Message("user", "12?").withMedia(List.of(picture(0, "A"), picture(1, "B"), picture(2, "C")));
        assertThat(fit(message, 20)).isEqualTo("A1B2CCCCCCCCCC?");
        assertThat(fit(message, 5)).isEqualTo("1B2C?");
        assertThat(fit(message, 1)).isEqualTo("12C?");
    }

    @Test
    void aPrefillDropsHistoryEarlyButLeavesAPictureAsItsReplyWill() {
        List<Message> messages =
                List.of(new Message("user", "1"), new Message("user", "?").withMedia(List.of(picture(0, "A"))));
        ContextFit fit =
                ContextFit.of(messages, 10, 12, kept -> shown(kept).codePoints().toArray());
        assertThat(new String(fit.tokens(), 0, fit.tokens().length)).isEqualTo("AAAAAAAAAA?");
    }

    @Test
    void aVideoLosesEverySecondFrame() {
        List<Frame> frames = "VWXYZ"
                .chars()
                .mapToObj(c -> new Frame(new byte[] {(byte) c}, true))
                .toList();
        List<Duration> times =
                IntStream.range(0, 5).mapToObj(Duration::ofSeconds).toList();
        var message = new Message("user", "").withMedia(List.of(new Media(0, frames, times)));
        assertThat(fit(message, 150))
                .contains("three frames from a 0:00:04")
                .endsWith("\nFrame from 00:00:V\nFrame from 00:02:X\nFrame from 00:04:Z\n\n");
    }

    @Test
    void aLongTextLosesItsMiddleAndNoPicture() {
        String text = "Start" + "🚀".repeat(3000) + "end";
        var message =
                new Message("user", text).withMedia(List.of(picture(2, "A"), picture(1500, "B"), picture(3006, "C")));
        assertThat(fit(message, 1100)).matches("StAart🚀+ … B🚀+eCnd");
    }

    @Test
    void mediaThatMakeNoSenseAreRefused() {
        var message = new Message("user", "🙂");
        assertThatThrownBy(() -> message.withMedia(List.of(picture(2, "A")))).hasMessageContaining("past the end");
        assertThatThrownBy(() -> message.withMedia(List.of(picture(1, "A"), picture(0, "B"))))
                .hasMessageContaining("out of order");
        assertThatThrownBy(() -> new Media(0, List.of(), List.of())).hasMessageContaining("0 frames and 0 times");
    }

    private static String fit(Message message, int limit) {
        int[] tokens = ContextFit.of(
                        List.of(message),
                        limit,
                        kept -> shown(kept).codePoints().toArray())
                .tokens();
        return new String(tokens, 0, tokens.length);
    }

    private static String shown(List<Message> messages) {
        return messages.stream()
                .flatMap(message -> message.parts().stream())
                .map(part -> switch (part) {
                    case Part.Text text -> text.text();
                    case Part.Image(Frame frame) -> new String(frame.file(), UTF_8).repeat(frame.coarse() ? 1 : 10);
                })
                .collect(joining());
    }

    private static Media picture(int offset, String letter) {
        return new Media(offset, List.of(new Frame(letter.getBytes(UTF_8), false)), List.of());
    }
}
