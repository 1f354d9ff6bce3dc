package dev.antiphon.cli;

import dev.antiphon.eval.bench.Bench;
import dev.antiphon.eval.bench.Kind;
import dev.antiphon.eval.bench.SweepFolder;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.report.SweepTable;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.OutFolder;
import dev.antiphon.eval.result.Point;
import dev.antiphon.eval.result.Sweep;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "bench",
        sortOptions = false,
        subcommands = CompareCommand.class,
        customSynopsis = {"antiphon bench KIND [OPTIONS]", "       antiphon bench compare A B"},
        description = {
            "Measure latency, throughput and power over a sweep of loads.",
            "It works with any OpenAI-compatible server, and writes result.json, report.html and a line of ledger.jsonl."
        })
final class BenchCommand implements Callable<Integer> {
    static final String USUAL_FOLDER = "antiphon-results/bench";

    private static final String KINDS = "chat, speech, transcription or live";

    @Parameters(paramLabel = "KIND", arity = "0..1", description = KINDS + ".")
    String kindName = "";

    @Option(names = "--out", paramLabel = "DIR", description = "The default is " + USUAL_FOLDER + ".")
    Path out = Path.of(USUAL_FOLDER);

    @Option(
            names = "--reuse",
            paramLabel = "ID",
            description = "Take that folder's passing sweep of the same build, settings and hardware, and run none.")
    @Nullable
    String reuse;

    @Mixin
    BenchOptions options = new BenchOptions();

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws InterruptedException {
        Kind kind = Arrays.stream(Kind.values())
                .filter(one -> one.label().equalsIgnoreCase(kindName))
                .findFirst()
                .orElseThrow(() -> client.wrongUsage(
                        "say what to measure: " + KINDS + (kindName.isEmpty() ? "" : ", not '" + kindName + "'")));
        Bench bench = new Bench(options.plan(kind), new SweepFolder(out), Scratch.folder());
        PrintWriter output = client.command.commandLine().getOut();
        PrintWriter people = client.json ? client.command.commandLine().getErr() : output;
        SweepTable table = new SweepTable();
        Sweep sweep;
        try {
            sweep = sweep(bench, kind, point -> people.append(table.add(point)).flush());
        } catch (IOException e) {
            throw CommandException.cannot("write to " + out, e);
        }
        SweepTable.findings(sweep).forEach(people::println);
        people.println((reuse == null ? "Sweep " : "Reused the sweep ") + sweep.id());
        if (client.json) {
            output.println(withoutSamples(sweep));
        }
        output.flush();
        System.err.println("Wrote " + out.resolve(OutFolder.RESULT) + " and " + out.resolve("report.html"));
        if (!sweep.passed()) {
            throw new CommandException(String.join("; ", sweep.problems()));
        }
        return 0;
    }

    private Sweep sweep(Bench bench, Kind kind, Consumer<Point> finished) throws IOException, InterruptedException {
        boolean own = client.url == null;
        if (reuse != null) {
            Sweep earlier = bench.reusable(reuse);
            try (OutFolder _ = OutFolder.claim(out)) {
                bench.reuse(earlier, server(bench, kind), own);
            }
            earlier.points().forEach(finished);
            return earlier;
        }
        try (OutFolder _ = OutFolder.claim(out)) {
            Connection server = server(bench, kind);
            // After the server, so that the sweep has ended before that begins to stop.
            Shutdown.<AutoCloseable>closeLater(bench::interrupt);
            return bench.run(server, own, finished);
        }
    }

    private Connection server(Bench bench, Kind kind) throws InterruptedException {
        if (client.url != null) {
            return client.remote(client.url, client.models.scorer != null).connection();
        }
        Set<Stage> needed = Arrays.stream(Stage.values())
                .filter(stage -> bench.stages().contains(stage.service))
                .collect(Collectors.toSet());
        Settings settings = client.models.settings();
        return client.startOwn(needed, kind == Kind.LIVE ? settings : ClientOptions.withoutSilero(settings))
                .connection();
    }

    private static JsonNode withoutSamples(Sweep sweep) {
        JsonNode json = JsonFiles.MAPPER.valueToTree(sweep);
        json.path("points").forEach(point -> ((ObjectNode) point).remove("samples"));
        if (json.path("accuracy") instanceof ObjectNode accuracy) {
            accuracy.remove("samples");
        }
        return json;
    }
}
