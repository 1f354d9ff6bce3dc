package dev.antiphon.eval.suite;

import java.util.function.Consumer;

/** What one caller does at a stretch: a request, or a conversation. */
@FunctionalInterface
interface Job {
    /** Hands over each trial as it ends. */
    void run(Caller caller, Consumer<Trial> trials) throws InterruptedException;
}
