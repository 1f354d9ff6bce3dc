package dev.antiphon.gateway.turn;

import org.jspecify.annotations.Nullable;

/**
 * A turn's text so far, which the gateway hands to a talker itself: a client's always, and a thinker's once the talker
 * that it writes to is lost.
 */
final class GivenText {
    private final StringBuilder text = new StringBuilder();
    private Broker.@Nullable Handoff handoff;
    private boolean ended;

    CharSequence soFar() {
        return text;
    }

    void append(String more) {
        text.append(more);
        if (handoff != null) {
            handoff.append(more);
        }
    }

    void end() {
        if (handoff != null && !ended) {
            handoff.end();
        }
        ended = true;
    }

    /** From its start, and then as it grows. */
    void sendTo(Broker.Handoff opened) {
        handoff = opened;
        opened.append(text.toString());
        if (ended) {
            opened.end();
        }
    }

    void abandon() {
        if (handoff != null) {
            handoff.abandon();
            handoff = null;
        }
    }
}
