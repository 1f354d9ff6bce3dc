package dev.antiphon.cli;

import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** A command that needs the sources. In a checkout the launcher runs it itself, so only a release gets this far. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class SourceCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Unmatched
    List<String> arguments;

    @Override
    public Integer call() {
        throw new CommandException("'" + spec.name() + "' needs the sources; run it in a checkout of Antiphon");
    }

    @Command(name = "test", description = "In a checkout: run the linters and all tests, or those of one module.")
    static final class Tests extends SourceCommand {}

    @Command(name = "drill", description = "In a checkout: run the long fault drills, or the fuzz tests.")
    static final class Drills extends SourceCommand {}

    @Command(name = "peers", description = "In a checkout: measure speed beside Pipecat, llama.cpp and others.")
    static final class Peers extends SourceCommand {}

    @Command(name = "package", description = "In a checkout: build the release archive.")
    static final class Release extends SourceCommand {}
}
