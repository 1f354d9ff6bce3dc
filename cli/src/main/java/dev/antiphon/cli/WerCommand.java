package dev.antiphon.cli;

import dev.antiphon.asr.AsrScorerApplication;
import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.wer.Scores;
import dev.antiphon.eval.wer.Transcripts;
import dev.antiphon.models.ModelStore;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "wer", sortOptions = false, description = "Score transcripts against their references.")
@SuppressWarnings("NullAway.Init") // picocli sets the spec.
final class WerCommand implements Callable<Integer> {
    private static final Path STANDARD_INPUT = Path.of("/dev/stdin");

    @Spec
    CommandSpec command;

    @Parameters(index = "0", paramLabel = "REFERENCE", description = "What was said, a line an utterance.")
    Path reference = Path.of("");

    @Parameters(
            index = "1",
            paramLabel = "HYPOTHESIS",
            description = "What was heard, on the same lines; - reads standard input.")
    Path hypothesis = Path.of("");

    @Option(
            names = "--language",
            paramLabel = "CODE",
            description = "en, zh (by character) or another. The default is zh if the reference is Chinese, else en.")
    @Nullable
    String language;

    @Option(names = "--worst", paramLabel = "N", description = "How many of the worst lines to show. The default is 5.")
    int worst = 5;

    @Option(names = "--asr", paramLabel = "MODEL", description = "The Whisper model whose English spellings are used.")
    @Nullable
    String asr;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Override
    public Integer call() {
        if (worst < 0) {
            throw new UsageException("--worst must be 0 or more");
        }
        Scores scores = Transcripts.read(file(reference), file(hypothesis)).score(language, this::spellings);
        scores.warnings().forEach(warning -> command.commandLine().getErr().println("antiphon: " + warning));
        command.commandLine().getOut().println(json ? scores.json(worst) : scores.text(worst));
        return 0;
    }

    private Map<String, String> spellings() {
        String model = asr != null ? asr : Stage.ASR_SCORER.model(Settings.read(null));
        return AsrScorerApplication.spellings(ModelStore.fromEnvironment(), model);
    }

    private static Path file(Path named) {
        return named.toString().equals("-") ? STANDARD_INPUT : named;
    }
}
