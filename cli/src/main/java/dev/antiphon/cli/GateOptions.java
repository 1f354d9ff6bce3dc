package dev.antiphon.cli;

import dev.antiphon.eval.gate.Selection;
import dev.antiphon.eval.gate.Terminal;
import java.io.Console;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What {@code calibrate} and {@code gate} share: the flags that choose the stages, and the terminal. */
@SuppressWarnings("NullAway.Init") // picocli sets the spec.
final class GateOptions implements Terminal {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(
            names = "--preset",
            paramLabel = "NAME|FILE",
            description = "tts, asr, duplex, gsm8k, omni, omni-graphs, or a YAML file. Without it, the stages that the"
                    + " thresholds file records.")
    @Nullable
    String preset;

    @Option(
            names = "--data",
            paramLabel = "[STAGE=]PATH",
            description = "The folder with the preset's data sets, or one stage's set. May be repeated.")
    List<String> data = new ArrayList<>();

    @Option(names = "--thresholds", paramLabel = "FILE", description = "The default is thresholds.json.")
    Path thresholds = Path.of("thresholds.json");

    @Option(names = "--stages", split = ",", paramLabel = "NAME", description = "Run only these.")
    List<String> stages = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "Take only the first N items of each set.")
    @Nullable
    Integer limit;

    @Option(
            names = "--require",
            split = ",",
            paramLabel = "EVIDENCE",
            description = "Also demand graph_replay, vector_kernels or prefix_cache; or that of one service, as in"
                    + " thinker.graph_replay.")
    List<String> evidence = new ArrayList<>();

    @Option(names = "--any-hardware", description = "Leave speed out, so that the hardware may differ.")
    boolean anyHardware;

    Selection selection() {
        return new Selection(preset, data, stages, limit, evidence, anyHardware);
    }

    @Override
    public void tell(String line) {
        command.commandLine().getErr().append(line).append('\n').flush();
    }

    @Override
    @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
    public Optional<String> ask(String question) {
        Console console = System.console();
        if (console == null || !console.isTerminal()) {
            return Optional.empty();
        }
        command.commandLine().getErr().append(question).flush();
        return Optional.ofNullable(console.readLine());
    }
}
