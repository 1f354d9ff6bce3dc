package dev.antiphon.thinker.remote;

/** The server did not give a reply. The message is one line for the user, and never holds the key. */
public final class UpstreamException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Fault {
        UNREACHABLE,
        /** It answers, but cannot serve for now, as while it loads its model. */
        NOT_READY,
        BUSY,
        TOO_LONG,
        /** The request is at fault in some other way. */
        REJECTED,
        WRONG_KEY,
        /** It has no such route or model. */
        NOT_FOUND,
        /** It failed, or its answer is cut or makes no sense. */
        BROKEN,
        SILENT
    }

    private final Fault fault;

    /** It has no cause, whose message could quote the server unchecked. */
    UpstreamException(Fault fault, String message) {
        super(message);
        this.fault = fault;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    public Fault fault() {
        return fault;
    }
}
