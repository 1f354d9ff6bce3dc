package dev.antiphon.eval.suite;

import dev.antiphon.eval.result.Result;
import java.io.IOException;
import java.nio.file.Path;

/** A plan whose data has been read. It can be run any number of times. */
public interface Run {
    Result.Data data();

    /** Shows progress on standard error, and writes {@code result.json} and {@code report.html} to the folder. */
    Result run(Path folder) throws IOException, InterruptedException;
}
