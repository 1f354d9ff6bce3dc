package dev.antiphon.thinker.vision;

import org.jspecify.annotations.Nullable;

/** Pictures that are not taken. The message is one line for the user. */
public final class VisionException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Frame unreadable;

    VisionException(String message, @Nullable Frame unreadable) {
        super(message);
        this.unreadable = unreadable;
    }

    /** Null if there was only no room. */
    public @Nullable Frame unreadable() {
        return unreadable;
    }
}
