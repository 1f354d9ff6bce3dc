package dev.antiphon.eval.suite;

import dev.antiphon.eval.client.Backoff;
import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.client.Status;
import dev.antiphon.eval.data.Sentence;
import dev.antiphon.eval.report.HtmlReport;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.Metric;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Sample;
import dev.antiphon.eval.result.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One plan, from its first request to its report. */
final class SuiteRun implements Run {
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);

    private final Plan plan;
    private final Workload workload;
    private final Evaluations evaluations;
    private final Path scratch;

    SuiteRun(Plan plan, Workload workload, Evaluations evaluations, Path scratch) {
        this.plan = plan;
        this.workload = workload;
        this.evaluations = evaluations;
        this.scratch = scratch;
    }

    @Override
    public Result.Data data() {
        return workload.data();
    }

    @Override
    public Result run(Path folder) throws IOException, InterruptedException {
        Files.createDirectories(folder);
        Setup setup = evaluations.setup();
        Path recordings = Files.createTempDirectory(scratch, "run");
        Caller tested = caller(evaluations.tested().scoringAll(), recordings);
        try (Ear ear = plan.suite().speaks() ? ear(tested) : null) {
            Instant started = Instant.now();
            Status before = Status.of(tested.server());
            Pass pass = pass(plan.suite().label(), workload.jobs(), workload.size(), tested, ear);
            var counters = new TreeMap<>(countersSince(before, tested.server()));
            int refusals = tested.backoff().refusals();
            if (refusals > 0) {
                counters.put("client", Map.of("refusals_retried", (long) refusals));
                System.err.println("The server was full " + refusals + " times. The waits are part of the latencies.");
            }
            Map<Metric, Double> totals = Totals.of(plan.suite(), pass.samples(), pass.wallSeconds());
            if (totals.containsKey(Metric.WER) && ear != null) {
                addFloor(totals, caller(evaluations.scoring().orElse(tested.server()), recordings));
                if (plan.suite() == Suite.DUPLEX) {
                    addWhole(totals, pass.samples(), tested, ear);
                }
            }
            Map<String, Double> keyed = new LinkedHashMap<>();
            totals.forEach((metric, value) -> keyed.put(metric.key(), value));
            Result result = new Result(
                    Result.SCHEMA_VERSION,
                    plan.suite().label(),
                    started,
                    pass.wallSeconds(),
                    settings(),
                    setup,
                    data(),
                    keyed,
                    counters,
                    pass.samples());
            JsonFiles.write(folder.resolve("result.json"), result);
            HtmlReport.write(folder.resolve("report.html"), result, pass.worst().exhibits(recordings));
            return result;
        } finally {
            try (Stream<Path> made = Files.list(recordings)) {
                made.forEach(file -> file.toFile().delete());
            }
        }
    }

    private Caller caller(Connection server, Path recordings) {
        return new Caller(
                server,
                Objects.requireNonNullElse(plan.voice(), "default"),
                workload.language(),
                recordings,
                new Backoff(LONGEST_BACKOFF));
    }

    private Ear ear(Caller tested) throws InterruptedException {
        if (evaluations.scoring().isPresent()) {
            return new RouteEar(caller(evaluations.scoring().get(), tested.scratch()));
        }
        try {
            return new TopicEar(evaluations.scores(), new RouteEar(tested));
        } catch (ClientException e) {
            System.err.println(RouteEar.NOTICE + e.getMessage());
            return new RouteEar(tested);
        }
    }

    private Pass pass(String title, List<Job> jobs, int size, Caller caller, @Nullable Ear ear)
            throws InterruptedException {
        Marker marker = new Marker(evaluations.normaliser(plan.suite(), workload.language()), plan.logRequests());
        return Pass.run(new Batches(jobs, caller, plan.concurrency()), ear, marker, new Progress(title, size));
    }

    private void addFloor(Map<Metric, Double> totals, Caller scorer) throws InterruptedException {
        List<Job> jobs = workload.human().stream()
                .map(clip -> SpeechJobs.transcribe(clip, SpeechJobs.SCORER, null))
                .toList();
        addReference(totals, Map.of(Metric.WER, Metric.HUMAN_WER), "human speech", jobs, scorer, null);
    }

    /** The same voice and seed say each live reply again, so what differs is how its text arrived and was paced. */
    private void addWhole(Map<Metric, Double> totals, List<Sample> samples, Caller tested, Ear ear)
            throws InterruptedException {
        List<Job> jobs = new ArrayList<>();
        for (int turn = 0; turn < samples.size(); turn++) {
            Sample sample = samples.get(turn);
            if (sample.error() == null
                    && sample.words() != null
                    && sample.words().referenceWords() > 0) {
                var reply = new Sentence(sample.id(), sample.words().reference(), null, null);
                jobs.add(SpeechJobs.speak(reply, Conversation.seedOf(plan, turn)));
            }
        }
        var names = Map.of(Metric.WER, Metric.WHOLE_WER, Metric.TAIL_CUTS, Metric.WHOLE_TAIL_CUTS);
        addReference(totals, names, "whole replies", jobs, tested, ear);
    }

    /** A failure would make the suite's own figures look better beside these, so then there are none. */
    private void addReference(
            Map<Metric, Double> totals,
            Map<Metric, Metric> names,
            String title,
            List<Job> jobs,
            Caller caller,
            @Nullable Ear ear)
            throws InterruptedException {
        if (jobs.isEmpty()) {
            return;
        }
        Pass pass = pass(title, jobs, jobs.size(), caller, ear);
        for (Sample sample : pass.samples()) {
            if (sample.error() != null) {
                System.err.println("No figure for " + title + ", since " + sample.id() + " failed: " + sample.error());
                return;
            }
        }
        Totals.of(Suite.TTS, pass.samples(), pass.wallSeconds()).forEach((metric, value) -> {
            if (names.containsKey(metric)) {
                totals.put(names.get(metric), value);
            }
        });
    }

    /** The samples are worth keeping even if the server has gone. */
    private static Map<String, Map<String, Long>> countersSince(Status before, Connection server) {
        try {
            return Status.of(server).riseSince(before);
        } catch (ClientException e) {
            return Map.of();
        }
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>(plan.settings());
        settings.put("language", workload.language());
        return settings;
    }
}
