package dev.antiphon.stage.handoff;

/** A turn's text did not get from the thinker to the talker whole, so the turn fails. */
public final class HandoffException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public HandoffException(String message) {
        super(message);
    }
}
