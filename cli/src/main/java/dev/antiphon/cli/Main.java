package dev.antiphon.cli;

import dev.antiphon.eval.UsageException;
import java.util.Set;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** Results go to standard output and all else to standard error. A failure is one line. */
@Command(
        name = "antiphon",
        description = "A self-hosted speech-to-speech server.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExit status: 0 good, 1 failed or gate missed, 2 wrong usage. Every command has --help.",
        subcommands = {
            ServeCommand.class,
            RunCommand.class,
            AskCommand.class,
            SayCommand.class,
            TranscribeCommand.class,
            ScoresCommand.class,
            WerCommand.class,
            EvalCommand.class,
            CalibrateCommand.class,
            GateCommand.class,
            BenchCommand.class,
            ValidateCommand.class,
            PullCommand.class,
            DoctorCommand.class,
            SourceCommand.Tests.class,
            SourceCommand.Drills.class,
            SourceCommand.Peers.class,
            SourceCommand.Release.class
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] args) {
        StandardError.reclaim();
        Shutdown.install();
        Shutdown.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setParameterExceptionHandler(Main::wrongUsage)
                .setExecutionExceptionHandler((failure, command, _) -> failed(failure, command));
    }

    private static int wrongUsage(ParameterException mistake, String[] args) {
        CommandLine command = mistake.getCommandLine();
        if (args.length == 0) {
            command.usage(command.getErr());
        } else {
            String name = command.getCommandSpec().qualifiedName();
            command.getErr().println(line(withoutKeys(mistake, args) + " (see '" + name + " --help')"));
        }
        return ExitCode.USAGE;
    }

    /** picocli quotes what it cannot place, and the value of a flag that it does not know may be a key. */
    private static String withoutKeys(ParameterException mistake, String[] args) {
        Set<String> known =
                mistake.getCommandLine().getCommandSpec().optionsMap().keySet();
        String message = String.valueOf(mistake.getMessage());
        for (int i = 0; i < args.length; i++) {
            String flag = args[i].split("=", 2)[0];
            if (!flag.startsWith("-") || (known.contains(flag) && !flag.endsWith("-key"))) {
                continue;
            }
            if (!flag.equals(args[i])) {
                message = message.replace(args[i].substring(flag.length()) + "'", "=...'");
            } else if (i + 1 < args.length && !args[i + 1].startsWith("-")) {
                message = message.replace("'" + args[i + 1] + "'", "'...'");
            }
        }
        return message;
    }

    private static int failed(Exception failure, CommandLine command) {
        if (!Shutdown.hasBegun()) {
            LoggerFactory.getLogger(Main.class).debug("The command failed", failure);
            command.getErr().println(line(CommandException.reason(failure)));
        }
        return failure instanceof UsageException ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }

    private static String line(String message) {
        return "antiphon: " + message.strip().replaceAll("\\s*\\R\\s*", " ");
    }
}
