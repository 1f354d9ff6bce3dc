package dev.antiphon.thinker.generation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Here a token is a character. */
class ContextFitTest {
    private static final List<Message> CHAT = List.of(
            new Message("system", "S"),
            user("1"),
            assistant("a"),
            user("2"),
            assistant("b"),
            user("3"),
            assistant("c"),
            user("4"));

    @Test
    void whatFitsIsLeftAlone() {
        assertThat(fit(CHAT, 8)).isEqualTo("S1a2b3c4 without 0");
    }

    @Test
    void theOlderHalfGoesAsOftenAsNeedBeAndTheInstructionsStay() {
        assertThat(fit(CHAT, 7)).isEqualTo("S3c4 without 4");
        assertThat(fit(CHAT, 3)).isEqualTo("S4 without 6");
    }

    @Test
    void aCallGoesWithItsResultEvenWhenTheUserSpokeBetweenThem() {
        var call = new Message("assistant", "C", List.of(new Output.Call("x", "ring", "{}")), "");
        var result = new Message("tool", "R", List.of(), "x");
        assertThat(fit(List.of(user("1"), call, user("2"), result, assistant("a"), user("3")), 5))
                .isEqualTo("3 without 5");
        assertThat(fit(List.of(user("1"), assistant("a"), user("2"), call, user("3"), result), 4))
                .isEqualTo("C3R without 3");
    }

    @Test
    void oneMessageLongerThanTheContextKeepsItsStartAndEnd() {
        String fitted = fit(List.of(user("Read this: " + "🚀".repeat(5000) + " Any thoughts?")), 100);
        assertThat(fitted).startsWith("Read this: 🚀").endsWith("🚀 Any thoughts? without 0");
        assertThat(fitted.codePoints().count()).isLessThanOrEqualTo(100 + " without 0".length());
    }

    private static String fit(List<Message> messages, int limit) {
        ContextFit fit = ContextFit.of(
                messages,
                limit,
                kept -> kept.stream()
                        .map(Message::text)
                        .collect(joining())
                        .codePoints()
                        .toArray());
        return new String(fit.tokens(), 0, fit.tokens().length) + " without " + fit.dropped();
    }

    private static Message user(String text) {
        return new Message("user", text);
    }

    private static Message assistant(String text) {
        return new Message("assistant", text);
    }
}
