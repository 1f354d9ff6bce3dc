package dev.antiphon.cli;

import dev.antiphon.eval.gate.Gate;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "gate",
        sortOptions = false,
        description = {
            "Run the calibrated stages once, and fail if one misses a threshold.",
            "Writes result.json and junit.xml. A miss is status 1; other data, settings, scorer or hardware is 2."
        })
final class GateCommand implements Callable<Integer> {
    @Mixin
    GateOptions options = new GateOptions();

    @Option(names = "--out", paramLabel = "DIR", description = "The default is antiphon-results/gate.")
    Path out = Path.of("antiphon-results", "gate");

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws InterruptedException {
        Gate gate = new Gate(options.selection(), options.thresholds, out, options);
        return Outcomes.report(client.command, client.json, () -> gate.run(client::evaluator));
    }
}
