package dev.antiphon.cli;

import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Sample;
import dev.antiphon.eval.suite.Plan;
import dev.antiphon.eval.suite.Run;
import dev.antiphon.eval.suite.Suite;
import dev.antiphon.text.Normaliser;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "eval",
        sortOptions = false,
        description = {
            "Run a data set against a server, and score the speech, transcripts or answers.",
            "Writes result.json, and report.html with the worst samples to listen to."
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class EvalCommand implements Callable<Integer> {
    private static final int FAILURES_SHOWN = 5;

    @Parameters(paramLabel = "SUITE", completionCandidates = Suites.class, description = "${COMPLETION-CANDIDATES}.")
    String suiteName;

    @Option(names = "--data", required = true, paramLabel = "PATH", description = "The data set, as it is published.")
    Path data;

    @Option(names = "--out", paramLabel = "DIR", description = "The default is a new folder under antiphon-results.")
    @Nullable
    Path out;

    @Option(names = "--concurrency", paramLabel = "N", description = "Requests or conversations at once; 1 by default.")
    int concurrency = 1;

    @Option(names = "--limit", paramLabel = "N", description = "Take only the first N items.")
    @Nullable
    Integer limit;

    @Option(names = "--seed", paramLabel = "N", description = "Of the voice and the thinker; 0 by default.")
    long seed;

    @Option(names = "--language", paramLabel = "CODE", description = "The default is zh for Chinese text, and else en.")
    @Nullable
    String language;

    @Option(names = "--voice", paramLabel = "NAME", description = "The default is the server's.")
    @Nullable
    String voice;

    @Option(names = "--max-tokens", paramLabel = "N", description = "The longest reply.")
    @Nullable
    Integer maxTokens;

    @Option(names = "--turns", paramLabel = "N", description = "For duplex: go round the data for this many turns.")
    @Nullable
    Integer turns;

    @Option(
            names = "--line",
            paramLabel = "clean|ulaw|alaw",
            description = "For asr and duplex: pass the recordings through 8 kHz G.711.")
    Plan.Line line = Plan.Line.CLEAN;

    @Option(
            names = "--human-speech",
            paramLabel = "PATH",
            description = "Clips with transcripts. The scorer's error rate on them is the floor of its scores.")
    @Nullable
    Path humanSpeech;

    @Option(names = "--log-requests", description = "Record each reply's finish reason and token counts.")
    boolean logRequests;

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws InterruptedException {
        Suite suite = Suite.named(suiteName)
                .orElseThrow(() -> client.wrongUsage(
                        "there is no suite '" + suiteName + "'; there are " + String.join(", ", new Suites())));
        Plan plan = new Plan(
                suite,
                data,
                concurrency,
                seed,
                limit,
                language,
                voice,
                maxTokens,
                turns,
                humanSpeech,
                line,
                logRequests);
        Run run = client.evaluator(Set.of(suite)).prepare(plan);
        Path folder = out == null ? newFolder(suite) : out;
        Result result;
        try {
            result = run.run(folder);
        } catch (IOException e) {
            throw CommandException.cannot("write to " + folder, e);
        }
        PrintWriter output = client.command.commandLine().getOut();
        output.print(client.json ? withoutSamples(result) + "\n" : table(result));
        output.flush();
        System.err.println("Wrote " + folder.resolve("result.json") + " and " + folder.resolve("report.html"));
        requireAllScored(suite, result);
        return 0;
    }

    private static Path newFolder(Suite suite) {
        String now = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss").format(LocalDateTime.now(ZoneId.systemDefault()));
        return Path.of("antiphon-results", suite.label() + "-" + now);
    }

    private static ObjectNode withoutSamples(Result result) {
        return JsonFiles.MAPPER.<ObjectNode>valueToTree(result).without("samples");
    }

    private static String table(Result result) {
        boolean characters = Normaliser.countsCharacters(result.settings().getOrDefault("language", "en"));
        StringBuilder table =
                new StringBuilder("%11d  Samples%n".formatted(result.samples().size()));
        for (Metric metric : Metric.values()) {
            String title = characters ? metric.title().replace("Word e", "Character e") : metric.title();
            result.total(metric).ifPresent(value -> table.append("%11s  %s%n".formatted(metric.format(value), title)));
        }
        return table.toString();
    }

    private static void requireAllScored(Suite suite, Result result) {
        List<Sample> failed =
                result.samples().stream().filter(s -> s.error() != null).toList();
        if (failed.size() == result.samples().size()) {
            throw new CommandException("nothing was scored, since every sample failed; the first, "
                    + failed.getFirst().id() + ": " + failed.getFirst().error());
        }
        failed.stream()
                .limit(FAILURES_SHOWN)
                .forEach(sample -> System.err.println(sample.id() + ": " + sample.error()));
        if (!failed.isEmpty()) {
            throw new CommandException(failed.size() + " of " + result.samples().size() + " samples failed");
        }
        if ((suite.speaks() || suite == Suite.ASR) && result.total(Metric.WER).isEmpty()) {
            throw new CommandException("nothing was scored, since no text had a word");
        }
    }

    static final class Suites implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Arrays.stream(Suite.values()).map(Suite::label).iterator();
        }
    }
}
