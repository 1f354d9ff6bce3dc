package dev.antiphon.cli;

import dev.antiphon.eval.result.Outcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** The end of a command that gives a verdict. */
final class Outcomes {
    interface Job {
        Outcome run() throws IOException, InterruptedException;
    }

    private Outcomes() {}

    /** Prints the job's outcome, and fails if it did. */
    static int report(CommandSpec command, boolean json, Job job) throws InterruptedException {
        Outcome outcome;
        try {
            outcome = job.run();
        } catch (IOException e) {
            throw CommandException.cannot(
                    "write " + (e instanceof FileSystemException about ? about.getFile() : "the results"), e);
        }
        PrintWriter out = command.commandLine().getOut();
        (json ? List.of(outcome.json()) : outcome.lines()).forEach(out::println);
        out.flush();
        if (outcome.failure() != null) {
            throw new CommandException(outcome.failure());
        }
        return 0;
    }
}
