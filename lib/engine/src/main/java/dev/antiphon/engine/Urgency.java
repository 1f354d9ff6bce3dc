package dev.antiphon.engine;

/** The order in which the {@link ComputePool} takes work, most urgent first. */
public enum Urgency {
    /** A listener's audio is about to run out. */
    RUNNING_DRY,
    /** A listener waits for the first audio of a reply. */
    FIRST_AUDIO,
    /** The rest of a reply that somebody is listening to. */
    PACED,
    /** Work that nobody hears as it is made, such as text and files. */
    NORMAL,
    /** Scoring. It keeps a small share of the pool however busy that is. */
    BACKGROUND;

    boolean isForListener() {
        return outranks(NORMAL);
    }

    boolean outranks(Urgency other) {
        return compareTo(other) < 0;
    }
}
