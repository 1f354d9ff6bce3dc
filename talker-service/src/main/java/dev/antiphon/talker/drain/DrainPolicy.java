package dev.antiphon.talker.drain;

/** What an autoregressive talker goes by to end a turn. Piper knows what it owes, and says it all under either. */
public enum DrainPolicy {
    /** The frames of the last unit alone. A pause within a sentence can pass for its end. */
    CADENCE,
    /** Also how long the text can take to say. */
    OWED_TEXT
}
