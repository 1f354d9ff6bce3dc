package dev.antiphon.gateway.grpc;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.Stage;
import io.grpc.Status;

/** Puts gRPC's statuses in words for the user. */
final class Statuses {
    private Statuses() {}

    static Failure failure(Stage stage, Status status) {
        String cause = describe(status);
        return switch (status.getCode()) {
            case INVALID_ARGUMENT, OUT_OF_RANGE -> new Failure(reason(stage, status, Reason.REJECTED), stage, cause);
            case NOT_FOUND ->
                new Failure(stage == Stage.TALKER ? Reason.UNKNOWN_VOICE : Reason.STAGE_FAILED, stage, cause);
            case RESOURCE_EXHAUSTED -> new Failure(Reason.AT_CAPACITY, stage, cause + "; try again shortly");
            case UNAVAILABLE, CANCELLED ->
                new Failure(Reason.STAGE_UNAVAILABLE, stage, "the " + stage + " is unavailable: " + cause);
            default ->
                new Failure(reason(stage, status, Reason.STAGE_FAILED), stage, "the " + stage + " failed: " + cause);
        };
    }

    /** Only a thinker may have a server behind it. */
    private static Reason reason(Stage stage, Status status, Reason otherwise) {
        return switch (stage == Stage.THINKER ? status.getCode() : Status.Code.UNKNOWN) {
            case FAILED_PRECONDITION -> Reason.UPSTREAM_FAILED;
            case DEADLINE_EXCEEDED -> Reason.UPSTREAM_TIMEOUT;
            case OUT_OF_RANGE -> Reason.CONTEXT_EXCEEDED;
            default -> otherwise;
        };
    }

    static String describe(Status status) {
        Throwable cause = status.getCause();
        String words = cause != null && cause.getMessage() != null ? cause.getMessage() : status.getDescription();
        return words == null
                ? status.getCode().toString()
                : words.lines().findFirst().orElse("");
    }
}
