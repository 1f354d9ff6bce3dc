package dev.antiphon.stage;

import java.time.Duration;

/** A bean whose work in progress is finished before its service stops. Neither method waits. */
public interface Drainable {
    /** From now on it takes no new work. Whatever is left after {@code limit} will be cut off. */
    void beginDrain(Duration limit);

    /** Asked again and again until it is so. */
    boolean isDrained();
}
