package dev.antiphon.gateway.turn;

import java.util.Optional;
import java.util.function.Consumer;

/** A turn's way to Kafka. No method waits. */
public interface Broker {
    boolean isReady();

    /** Why it is not ready, if Kafka answers but something is missing, such as a topic or a permission. */
    default Optional<String> misconfiguration() {
        return Optional.empty();
    }

    /** One attempt's text on its way to a talker. */
    interface Handoff {
        /** Takes whole code points. */
        void append(String text);

        void end();

        /** Text that still waits is never handed over. */
        void abandon();
    }

    /** Hands text to a talker, as the thinker does with its own. A failure is reported at most once. */
    Handoff handOff(Stages.AttemptId id, int lane, Consumer<String> onFailure);

    /** Offers a turn's speech for scoring. */
    void publish(Outcome outcome, Outcome.Spoken spoken, Origin origin);
}
