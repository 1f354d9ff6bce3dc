package dev.antiphon.talker.reading;

/** The text is in a script that the voice cannot speak. The message is for the user. */
public final class UnspeakableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnspeakableException(String message) {
        super(message);
    }
}
