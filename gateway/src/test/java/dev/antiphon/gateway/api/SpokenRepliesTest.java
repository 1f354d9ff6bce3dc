package dev.antiphon.gateway.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpokenRepliesTest {
    private static final Instant START = Instant.ofEpochSecond(1_000_000);

    /** Four of these fill the room. */
    private static final String TEXT = "a".repeat(1000);

    private Instant now = START;
    private final SpokenReplies replies = new SpokenReplies(() -> now, 9024);

    @Test
    void aTranscriptLastsUntilItsExpiryAndNoLonger() {
        now = replies.keep("a", "Hello.");
        assertThat(now).isEqualTo(START.plus(SpokenReplies.LIFETIME));
        assertThat(replies.transcript("a")).hasValue("Hello.");
        now = now.plusSeconds(1);
        assertThat(replies.transcript("a")).isEmpty();
    }

    @Test
    void withLessRoomThePromisesAreShorterAndNoneIsBroken() {
        assertThat(Stream.of("a", "b", "c", "d", "e")
                        .map(id ->
                                Duration.between(START, replies.keep(id, TEXT)).toMinutes()))
                .containsExactly(60L, 60L, 5L, 5L, 0L);
        assertThat(Stream.of("a", "b", "c", "d", "e")
                        .filter(id -> replies.transcript(id).isPresent()))
                .containsExactly("a", "b", "c", "d");

        now = START.plusSeconds(301);
        assertThat(replies.keep("f", TEXT)).isAfter(now);
        assertThat(replies.transcript("a")).hasValue(TEXT);
    }
}
