package dev.antiphon.cli;

import dev.antiphon.eval.validate.Backend;
import dev.antiphon.eval.validate.Case;
import dev.antiphon.eval.validate.Validation;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
        name = "validate",
        sortOptions = false,
        description = {
            "Check that each back end answers rightly on this machine, each on fresh servers.",
            "Writes result.json, report.md and the servers' logs."
        })
final class ValidateCommand implements Callable<Integer> {
    @Option(
            names = "--backend",
            split = ",",
            paramLabel = "NAME",
            description = "${COMPLETION-CANDIDATES}. The default is all; one that is named must be available.")
    Set<Backend> backends = new HashSet<>();

    @Option(
            names = "--case",
            split = ",",
            paramLabel = "NAME",
            description = "${COMPLETION-CANDIDATES}. The default is all.")
    Set<Case> cases = new HashSet<>();

    @Option(names = "--warm-ups", paramLabel = "N", description = "Requests after the cold one; 2 by default.")
    int warmUps = 2;

    @Option(names = "--runs", paramLabel = "N", description = "Timed requests after those; 7 by default.")
    int runs = 7;

    @Option(
            names = "--gguf",
            paramLabel = "MODEL",
            description = "The thinker as a GGUF file with Q8_0 in its name. The default thinker's is on the hub.")
    @Nullable
    String gguf;

    @Option(names = "--draft-model", paramLabel = "MODEL", description = "The default is ${DEFAULT-VALUE}.")
    String draftModel = "HuggingFaceTB/SmolLM2-135M-Instruct";

    @Option(names = "--vision-model", paramLabel = "MODEL", description = "The default is ${DEFAULT-VALUE}.")
    String visionModel = SightOptions.THINKER;

    @Option(names = "--out", paramLabel = "DIR", description = "The default is antiphon-results/validate.")
    Path out = Path.of("antiphon-results", "validate");

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Mixin
    ModelOptions models = new ModelOptions();

    @Override
    public Integer call() throws InterruptedException {
        var command = models.command.commandLine();
        Settings settings = models.settings();
        if (models.device != null || models.drafter != null) {
            throw new ParameterException(command, "choose the device with --backend, and the drafter with --case");
        }
        if (RemoteThinker.of(settings).isPresent()) {
            throw new ParameterException(command, "a remote thinker has no back ends to validate");
        }
        var launcher = new BackendLauncher(settings, gguf, draftModel, visionModel, out.resolve("logs"));
        var validation = new Validation(
                new Validation.Plan(backends, cases, warmUps, runs),
                launcher,
                out,
                line -> command.getErr().append(line).append('\n').flush());
        return Outcomes.report(models.command, json, validation::run);
    }
}
