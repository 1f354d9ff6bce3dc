package dev.antiphon.stage.flow;

/** Who gets a stage's last room, from the weakest claim up. */
public enum Priority {
    /** A request, or a conversation's first turn. */
    NEW,
    /** A later turn of a conversation, or a later passage of an utterance. */
    ONGOING,
    /** A running turn that has lost its replica. */
    TAKEOVER
}
