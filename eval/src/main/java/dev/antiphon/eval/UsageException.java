package dev.antiphon.eval;

/** What was asked for cannot be run or compared, which is neither a fault of the server nor a missed threshold. */
public class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UsageException(String message) {
        super(message);
    }
}
