package dev.antiphon.eval.gate;

import java.util.Optional;

/** The person who runs a command, if there is one. */
public interface Terminal {
    /** A line of progress. */
    void tell(String line);

    /** Empty where nobody can answer. */
    Optional<String> ask(String question);
}
