package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Outcome;
import java.util.List;

/** A spoken reply on its way to the listener's ear: how much was sent, when it will have been played, and its words. */
final class Delivery {
    int sentMs;
    /** On the host's clock. */
    long playedAt;

    private String text = "";
    private List<Outcome.WordEnd> words = List.of();
    private boolean whole;

    /** Once its turn has ended. It is whole if the audio that was sent voices all the text. */
    void describe(String text, List<Outcome.WordEnd> words, boolean whole) {
        this.text = text;
        this.words = words;
        this.whole = whole;
    }

    int playedMs(long now) {
        return Math.clamp(sentMs - (playedAt - now), 0, sentMs);
    }

    /** Drops the rest for good, and returns the new length. */
    int shortenTo(int audioMs) {
        whole &= audioMs >= sentMs;
        sentMs = Math.min(sentMs, audioMs);
        return sentMs;
    }

    String heardWithin(int audioMs) {
        if (whole && audioMs >= sentMs) {
            return text;
        }
        int codePoints = words.stream()
                .filter(word -> word.audioMs() <= audioMs)
                .mapToInt(Outcome.WordEnd::codePoints)
                .max()
                .orElse(0);
        int length = Math.min(codePoints, text.codePointCount(0, text.length()));
        return text.substring(0, text.offsetByCodePoints(0, length)).stripTrailing();
    }
}
