package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Failure.Reason;

/** Carries a failure from wherever a turn notices it to the one place that ends the turn. */
final class TurnAborted extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient Failure failure;

    TurnAborted(Failure failure) {
        super(failure.message(), null, false, false);
        this.failure = failure;
    }

    TurnAborted(Reason reason, Stage stage, String message) {
        this(new Failure(reason, stage, message));
    }

    static TurnAborted stoppedEarly(Stage stage) {
        return new TurnAborted(Reason.STAGE_FAILED, stage, "the " + stage + " stopped before its work was done");
    }

    static TurnAborted withoutKafka(Broker broker) {
        return new TurnAborted(
                Reason.KAFKA_UNAVAILABLE,
                Stage.TALKER,
                broker.misconfiguration().orElse("Kafka cannot be reached")
                        + ", so nothing can be spoken; text replies and transcription still work");
    }
}
