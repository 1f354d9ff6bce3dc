package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Task;
import org.jspecify.annotations.Nullable;

/** A picture that the user has shown. The part outlasts its pixels. */
public final class Image implements Item.Content {
    /** Of the pictures in a conversation's history. */
    public static final int MAX_COUNT = 16;

    public static final int MAX_BYTES = 16 << 20;

    private final boolean lowDetail;

    /** Null once it is dropped. */
    Task.@Nullable Sight sight;

    /** Whether a thinker has answered with it in view. */
    boolean accepted;

    public Image(Task.Sight sight) {
        this.sight = sight;
        lowDetail = sight.lowDetail();
    }

    public boolean lowDetail() {
        return lowDetail;
    }

    boolean isHeld() {
        return sight != null;
    }

    long bytes() {
        return sight == null ? 0 : sight.bytes();
    }

    void drop() {
        sight = null;
    }
}
