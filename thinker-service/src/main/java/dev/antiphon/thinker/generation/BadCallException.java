package dev.antiphon.thinker.generation;

/** The model tried to call a tool, and got it wrong. The message is one line for the user. */
public final class BadCallException extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadCallException(String message) {
        super(message);
    }
}
