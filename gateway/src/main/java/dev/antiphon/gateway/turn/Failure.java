package dev.antiphon.gateway.turn;

/**
 * Why a turn failed.
 *
 * @param message one line for the user
 */
public record Failure(Reason reason, Stage stage, String message) {
    /** The message without what it quotes of a remote thinker's server or of the model, which may be conversation. */
    public String forLog() {
        return message.replaceFirst("(?s)(\\(HTTP \\d+): .*", "$1)").replaceFirst("(?s) called '.*'", " called a tool");
    }

    public enum Reason {
        /** A stage will never take this request. */
        REJECTED,
        /** The thinker's context cannot hold the messages. */
        CONTEXT_EXCEEDED,
        NO_SPEECH,
        UNKNOWN_VOICE,
        /** Every replica is full. That is no fault. */
        AT_CAPACITY,
        /** The client's API key has reached a limit of its own. */
        KEY_LIMIT,
        KAFKA_UNAVAILABLE,
        /** No replica can be reached, or the one in use was lost. */
        STAGE_UNAVAILABLE,
        /** The server behind a remote thinker failed, or refuses how the thinker is set up. */
        UPSTREAM_FAILED,
        UPSTREAM_TIMEOUT,
        STAGE_FAILED
    }
}
