package dev.antiphon.cli;

import dev.antiphon.eval.bench.Comparison;
import dev.antiphon.eval.bench.SweepFolder;
import dev.antiphon.eval.report.SweepReport;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Sweep;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "compare", sortOptions = false, description = "Set two sweeps side by side.")
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class CompareCommand implements Callable<Integer> {
    @Spec
    CommandSpec command;

    @Parameters(index = "0", paramLabel = "A", description = "A result.json, the folder that holds it, or an id.")
    String first;

    @Parameters(index = "1", paramLabel = "B", description = "Another, of the same kind.")
    String second;

    @Option(
            names = "--from",
            paramLabel = "DIR",
            description = "Where ids are looked up. The default is " + BenchCommand.USUAL_FOLDER + ".")
    Path from = Path.of(BenchCommand.USUAL_FOLDER);

    @Option(names = "--report", paramLabel = "FILE.html", description = "Also write a page with both on the same axes.")
    @Nullable
    Path report;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Override
    public Integer call() {
        if (report != null && !report.toString().matches("(?i).*\\.html?")) {
            throw new ParameterException(command.commandLine(), "--report must end in .html");
        }
        SweepFolder folder = new SweepFolder(from);
        Sweep a = folder.find(first);
        Sweep b = folder.find(second);
        String text = json ? JsonFiles.MAPPER.writeValueAsString(Comparison.of(a, b)) + "\n" : Comparison.text(a, b);
        if (report != null) {
            try {
                SweepReport.write(report, a, b);
            } catch (IOException e) {
                throw CommandException.cannot("write " + report, e);
            }
        }
        command.commandLine().getOut().append(text).flush();
        return 0;
    }
}
