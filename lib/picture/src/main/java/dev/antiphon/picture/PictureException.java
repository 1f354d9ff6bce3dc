package dev.antiphon.picture;

/** Input that cannot be read as a picture or a video. The message is one line for the user. */
public final class PictureException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public PictureException(String message) {
        super(message);
    }
}
