package dev.antiphon.cli;

import dev.antiphon.eval.gate.Calibration;
import dev.antiphon.eval.gate.Policy;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "calibrate",
        sortOptions = false,
        subcommands = SilenceCommand.class,
        description = {
            "Run a preset several times, and make thresholds of the worst that was seen.",
            "Writes result.json and report.md. Run it again to resume."
        })
final class CalibrateCommand implements Callable<Integer> {
    @Mixin
    GateOptions options = new GateOptions();

    @Option(names = "--repeats", paramLabel = "N", description = "5 by default.")
    int repeats = 5;

    @Option(
            names = "--policy",
            paramLabel = "report|full|smart",
            description =
                    "Write nothing; apply all; or apply speed that tightens and ask about the rest. The default is"
                            + " smart where there are thresholds or answers, and else full.")
    @Nullable
    Policy policy;

    @Option(names = "--answers", paramLabel = "FILE", description = "Answers to smart's questions, as YAML or JSON.")
    @Nullable
    Path answers;

    @Option(names = "--out", paramLabel = "DIR", description = "The default is antiphon-results/calibrate.")
    Path out = Path.of("antiphon-results", "calibrate");

    @Option(names = "--fresh", description = "Discard the repeats in that folder, rather than resume.")
    boolean fresh;

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws InterruptedException {
        var request =
                new Calibration.Request(options.selection(), repeats, policy, answers, options.thresholds, out, fresh);
        return Outcomes.report(
                client.command, client.json, () -> new Calibration(request, options).run(client::evaluator));
    }
}
