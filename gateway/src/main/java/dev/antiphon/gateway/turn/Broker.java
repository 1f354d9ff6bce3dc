package dev.antiphon.gateway.turn;

import java.util.function.Consumer;

/** A turn's way to Kafka. No method waits. */
public interface Broker {
    boolean isReady();

    /** Hands a whole text to a talker, as the thinker does with its own. */
    void handOff(Stages.AttemptId id, int lane, String text, Consumer<String> onFailure);

    /** Offers a turn's speech for scoring. */
    void publish(Outcome outcome, Outcome.Spoken spoken);
}
