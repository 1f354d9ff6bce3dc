package dev.antiphon.gateway.grpc;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.Stage;
import dev.antiphon.stage.tls.Handshakes;
import io.grpc.Status;
import java.nio.channels.ClosedChannelException;

/** Puts gRPC's statuses in words for the user. */
final class Statuses {
    private Statuses() {}

    /** A connection that dies under a write is UNKNOWN to gRPC, though it is as lost as any other. */
    static Status corrected(Status status) {
        return status.getCode() == Status.Code.UNKNOWN && status.getCause() instanceof ClosedChannelException
                ? Status.UNAVAILABLE.withDescription(status.getDescription()).withCause(status.getCause())
                : status;
    }

    static Failure failure(Stage stage, Status status) {
        String cause = words(status);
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

    /** Of a replica that is down. A TLS server hangs up on plain text without a word. */
    static String describe(Status status) {
        String words = words(status);
        return words.startsWith("Network closed for unknown reason")
                ? "it closed the connection: it has stopped, or has antiphon.grpc.tls while the gateway has not"
                : words;
    }

    private static String words(Status status) {
        Throwable cause = status.getCause();
        String words = cause != null && cause.getMessage() != null ? cause.getMessage() : status.getDescription();
        return Handshakes.explain(cause)
                .orElseGet(() -> words == null
                        ? status.getCode().toString()
                        : words.lines().findFirst().orElse(""));
    }
}
