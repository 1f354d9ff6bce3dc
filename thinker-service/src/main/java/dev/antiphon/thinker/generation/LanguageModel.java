package dev.antiphon.thinker.generation;

/** What writes the thinker's replies: a model in this process, or one behind a server. Thread-safe. */
public interface LanguageModel {
    /** Begins a reply, or throws {@link RefusedException}. */
    Reply start(Request request) throws InterruptedException;
}
