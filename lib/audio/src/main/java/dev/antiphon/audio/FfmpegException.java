package dev.antiphon.audio;

/** FFmpeg could not do its work, through no fault of the audio. The message is one line for the user. */
public final class FfmpegException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why. */
    public enum Reason {
        NOT_INSTALLED,
        /** As many processes run as may. */
        BUSY,
        FAILED
    }

    private final Reason reason;

    public FfmpegException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
