package dev.antiphon.thinker.generation;

/** A request that is not taken. The message is one line for the user. */
public final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Reason {
        INVALID,
        /** For the context. */
        TOO_LONG,
        /** Another try, later or elsewhere, may succeed. */
        FULL
    }

    private final Reason reason;

    public RefusedException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    static RefusedException tooLong(String what, int tokens, int context) {
        return new RefusedException(
                Reason.TOO_LONG,
                "%s come to %d tokens, and the thinker's context holds %d".formatted(what, tokens, context));
    }

    public Reason reason() {
        return reason;
    }

    static RefusedException full() {
        return new RefusedException(Reason.FULL, "the thinker is at capacity");
    }
}
