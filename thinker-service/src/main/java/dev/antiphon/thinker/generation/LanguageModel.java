package dev.antiphon.thinker.generation;

import java.util.List;

/** What writes the thinker's replies: a model in this process, or one behind a server. Thread-safe. */
public interface LanguageModel {
    /** Begins a reply, or throws {@link RefusedException}. */
    Reply start(Request request) throws InterruptedException;

    /** Prepares to answer each question about the messages, or throws {@link RefusedException}. */
    Decision decide(List<Message> messages, List<Question> questions) throws InterruptedException;
}
