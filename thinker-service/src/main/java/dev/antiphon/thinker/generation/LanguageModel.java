package dev.antiphon.thinker.generation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What writes the thinker's replies: a model in this process, or one behind a server. Thread-safe. */
public interface LanguageModel {
    /** Begins a reply, or throws {@link RefusedException}. */
    Reply start(Request request) throws InterruptedException;

    /** Prepares to answer each question about the messages, or throws {@link RefusedException}. */
    Decision decide(List<Message> messages, List<Question> questions, String cacheSalt) throws InterruptedException;

    default Decision decide(List<Message> messages, List<Question> questions) throws InterruptedException {
        return decide(messages, questions, "");
    }

    /** A model behind a server has none. */
    default @Nullable Setup setup() {
        return null;
    }
}
