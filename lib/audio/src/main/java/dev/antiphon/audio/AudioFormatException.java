package dev.antiphon.audio;

/** Input that cannot be read as audio. The message is one line for the user. */
public final class AudioFormatException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public AudioFormatException(String message) {
        super(message);
    }
}
