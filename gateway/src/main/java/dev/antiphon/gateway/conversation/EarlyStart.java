package dev.antiphon.gateway.conversation;

/** What is counted of the attempts that begin at a pause. */
public enum EarlyStart {
    STARTED,
    /** The pause was the end of the turn. */
    ADOPTED,
    DISCARDED,
    /** Not begun, or begun without its reply, because of the load or the utterance's limit. */
    SHED
}
