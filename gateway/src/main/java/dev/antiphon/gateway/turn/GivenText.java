package dev.antiphon.gateway.turn;

import org.jspecify.annotations.Nullable;

/** Text that the client gives to be spoken. It waits here until a talker has named its lane. */
final class GivenText {
    private final StringBuilder waiting = new StringBuilder();
    private Broker.@Nullable Handoff handoff;
    private boolean ended;

    void append(String text) {
        if (handoff == null) {
            waiting.append(text);
        } else {
            handoff.append(text);
        }
    }

    void end() {
        if (handoff != null && !ended) {
            handoff.end();
        }
        ended = true;
    }

    void sendTo(Broker.Handoff opened) {
        handoff = opened;
        opened.append(waiting.toString());
        if (ended) {
            opened.end();
        }
    }

    void abandon() {
        if (handoff != null) {
            handoff.abandon();
        }
    }
}
