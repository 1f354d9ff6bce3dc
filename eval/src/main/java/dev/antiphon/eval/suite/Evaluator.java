package dev.antiphon.eval.suite;

import dev.antiphon.eval.result.Setup;

/** Runs suites against one server, which is not started or reached until it is needed. */
public interface Evaluator {
    /** Reads the data, and throws a {@link dev.antiphon.eval.UsageException} that names what is wrong with it. */
    Run prepare(Plan plan);

    Setup setup() throws InterruptedException;
}
