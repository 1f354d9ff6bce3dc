package dev.antiphon.cli;

import dev.antiphon.eval.data.DataSets;
import dev.antiphon.eval.data.Sentence;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "silence",
        sortOptions = false,
        description = {
            "Measure which ids of the talker's codec decode to silence.",
            "Writes result.json, and silence.json for antiphon.talker.silence-table."
        })
final class SilenceCommand implements Callable<Integer> {
    /** Each has pauses within it, since a talker without a table leaves little silence at its end. */
    private static final List<String> PASSAGES = List.of(
            "Good morning. The ferry leaves at noon, if the fog lifts. Shall I book you a seat?",
            "Wait... No, that is not the one. Try the other door, the green one.",
            "First, boil the water. Then, add the rice. Finally, cover it and wait.",
            "Is anybody there? Hello? Well, I will call again tomorrow.",
            "It rained all week. On Sunday, at last, the sun came out. We walked for hours.",
            "Yes. No. Perhaps. To be honest, I have not made up my mind.",
            "Thank you, that helps. One more thing: where did you leave the keys?",
            "Stop! Listen. Can you hear it? There, behind the wall.");

    @Option(
            names = "--data",
            paramLabel = "PATH",
            description = "Texts to speak, as for eval. The default is eight English passages.")
    @Nullable
    Path data;

    @Option(names = "--limit", paramLabel = "N", description = "Take only the first N texts.")
    int limit = Integer.MAX_VALUE;

    @Option(names = "--repeats", paramLabel = "N", description = "Speak each text with this many seeds; 4 by default.")
    int repeats = 4;

    @Option(names = "--voice", split = ",", paramLabel = "NAME", description = "Speak in each of these voices.")
    List<String> voices = new ArrayList<>();

    @Option(names = "--language", paramLabel = "CODE", description = "That of the texts.")
    String language = "";

    @Option(names = "--out", paramLabel = "DIR", description = "The default is antiphon-results/silence.")
    Path out = Path.of("antiphon-results", "silence");

    @Mixin
    ClientOptions client = new ClientOptions();

    @Override
    public Integer call() throws InterruptedException {
        CommandLine command = client.command.commandLine();
        if (!command.getParent().getParseResult().matchedOptions().isEmpty()) {
            throw client.wrongUsage("flags go after 'calibrate silence', not between its words");
        }
        if (limit < 1 || repeats < 1) {
            throw client.wrongUsage((limit < 1 ? "--limit" : "--repeats") + " must be at least 1");
        }
        List<String> texts = data == null
                ? PASSAGES.stream().limit(limit).toList()
                : new DataSets(Scratch.folder(), limit)
                        .sentences(data).items().stream().map(Sentence::text).toList();
        try {
            Files.createDirectories(out);
        } catch (IOException _) {
            throw client.wrongUsage("cannot make the folder " + out + "; give another with --out");
        }
        SilenceRun.Report report;
        try {
            report = measure(texts, command.getErr()).save(out);
        } catch (IOException e) {
            throw CommandException.cannot("write the results in " + out, e);
        }
        command.getOut().println(client.json ? report.json() : report.summary());
        command.getOut().flush();
        if (!report.madeTable()) {
            throw new CommandException("no id was silent often enough, so no table was written; speak more text with "
                    + "pauses in it, through --data or --repeats");
        }
        return 0;
    }

    private SilenceRun measure(List<String> texts, PrintWriter progress) throws InterruptedException {
        Api api = client.connect(EnumSet.of(Stage.TALKER, Stage.CODEC2WAV));
        List<String> speakers = voices.isEmpty() ? List.of("default") : voices;
        long turns = (long) texts.size() * speakers.size() * repeats;
        SilenceRun run = new SilenceRun();
        long seed = 0;
        for (int repeat = 0; repeat < repeats; repeat++) {
            for (String voice : speakers) {
                for (String text : texts) {
                    progress.append("Speaking " + ++seed + " of " + turns + "\n")
                            .flush();
                    run.add(api.sayWithCodes(text, Map.of("voice", voice, "language", language, "seed", seed)));
                }
            }
        }
        return run;
    }
}
