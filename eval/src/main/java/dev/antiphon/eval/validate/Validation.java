package dev.antiphon.eval.validate;

import dev.antiphon.eval.UsageException;
import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.result.JsonFiles;
import dev.antiphon.eval.result.OutFolder;
import dev.antiphon.eval.result.Outcome;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.eval.suite.Totals;
import dev.antiphon.eval.validate.Launcher.Launched;
import dev.antiphon.eval.validate.Report.Entry;
import dev.antiphon.eval.validate.Report.Status;
import dev.antiphon.stage.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One run of {@code validate}. Its report is on disk after every record, so one that is stopped keeps them. Used once. */
public final class Validation {
    private static final String PAGE = "report.md";

    /** An empty set stands for all. A back end that is named must be available for the validation to pass. */
    public record Plan(Set<Backend> named, Set<Case> cases, int warmUps, int runs) {
        public Plan {
            if (runs < 1 || warmUps < 0) {
                throw new UsageException("--runs must be at least 1, and --warm-ups at least 0");
            }
            for (Backend backend : named) {
                if (!cases.isEmpty() && cases.stream().noneMatch(backend::runs)) {
                    throw new UsageException(backend + " runs none of those cases, but only "
                            + Stream.of(Case.values()).filter(backend::runs).toList());
                }
            }
        }

        List<Case> casesOf(Backend backend, Case.Profile profile) {
            return Stream.of(Case.values())
                    .filter(test -> test.profile() == profile && backend.runs(test))
                    .filter(test ->
                            (named.isEmpty() || named.contains(backend)) && (cases.isEmpty() || cases.contains(test)))
                    .toList();
        }
    }

    private final Plan plan;
    private final Launcher launcher;
    private final Path out;
    private final Consumer<String> progress;
    private final Instant started = Instant.now();
    private final List<Report.Server> servers = new ArrayList<>();
    private final List<Entry> entries = new ArrayList<>();

    public Validation(Plan plan, Launcher launcher, Path out, Consumer<String> progress) {
        this.plan = plan;
        this.launcher = launcher;
        this.out = out;
        this.progress = progress;
    }

    public Outcome run() throws IOException, InterruptedException {
        try (OutFolder _ = OutFolder.claim(out)) {
            save(false);
            for (Backend backend : Backend.values()) {
                for (Case.Profile profile : Case.Profile.values()) {
                    runOnOneServer(backend, profile);
                }
            }
            Report report = save(true);
            List<String> lines = new ArrayList<>(ReportText.table(report));
            lines.add(ReportText.verdict(report) + " Wrote " + out.resolve(PAGE));
            return Outcome.of(report, lines, failure(report.records()).orElse(null));
        }
    }

    private void runOnOneServer(Backend backend, Case.Profile profile) throws IOException, InterruptedException {
        List<Case> cases = new ArrayList<>();
        for (Case test : plan.casesOf(backend, profile)) {
            Optional<String> lack = launcher.lack(backend, test);
            if (lack.isPresent()) {
                add(new Entry(backend, test, Status.UNAVAILABLE, lack.get(), null));
            } else {
                cases.add(test);
            }
        }
        if (cases.isEmpty()) {
            return;
        }
        String id = backend + "." + profile.name().toLowerCase(Locale.ROOT).replace('_', '-');
        progress.accept("Starting " + id + "...");
        try (Launched server = launcher.launch(id, backend, profile)) {
            Setup setup = dev.antiphon.eval.client.Status.withWeights(server.connection())
                    .setup(EnumSet.complementOf(EnumSet.of(Service.GATEWAY)), null);
            var described = new Report.Server(id, server.startup().toNanos() / 1e6, setup);
            servers.add(described);
            while (!cases.isEmpty()) {
                Entry entry = measure(backend, cases.getFirst(), server, described);
                cases.removeFirst();
                add(backend.contradictedBy(setup).map(entry::failing).orElse(entry));
            }
        } catch (IOException | RuntimeException e) {
            for (Case test : cases) {
                add(new Entry(backend, test, Status.FAILED, Objects.toString(e.getMessage(), e.toString()), null));
            }
        }
    }

    private Entry measure(Backend backend, Case test, Launched server, Report.Server described) {
        Probe probe = Probe.of(test);
        try {
            List<Probe.Reply> replies = Stream.generate(() -> probe.send(server.connection()))
                    .limit(1L + plan.warmUps() + plan.runs())
                    .toList();
            Probe.Reply cold = replies.getFirst();
            OptionalLong peak = server.peakResidentBytes();
            var measured = new Report.Measured(
                    described.id(),
                    described.startupMs(),
                    cold.timing(),
                    warm(replies.subList(1 + plan.warmUps(), replies.size())),
                    peak.isPresent() ? peak.getAsLong() : null,
                    cold.answer(),
                    cold.summary().at("/tokens/prompt").asInt(0),
                    cold.summary());
            Entry entry = new Entry(backend, test, Status.PASSED, null, measured);
            for (Probe.Reply reply : replies) {
                entry = probe.fault(reply, server.connection())
                        .map(entry::failing)
                        .orElse(entry);
            }
            return entry;
        } catch (ClientException e) {
            return new Entry(backend, test, Status.FAILED, e.getMessage(), null);
        }
    }

    private static Report.Warm warm(List<Probe.Reply> replies) {
        List<Double> client =
                replies.stream().map(reply -> reply.timing().clientMs()).toList();
        List<Double> server =
                replies.stream().map(reply -> reply.timing().serverMs()).toList();
        return new Report.Warm(
                Totals.percentile(client, 50),
                Totals.percentile(client, 95),
                Totals.percentile(server, 50),
                Totals.percentile(server, 95));
    }

    private void add(Entry entry) throws IOException {
        entries.add(entry);
        progress.accept(entry.title() + ": " + entry.status() + (entry.error() == null ? "" : ", " + entry.error()));
        save(false);
    }

    private Report save(boolean completed) throws IOException {
        entries.sort(Comparator.comparing(Entry::backend).thenComparing(Entry::test));
        List<Entry> records = Agreement.check(entries);
        boolean passed = completed && failure(records).isEmpty();
        var report = new Report(
                Report.SCHEMA_VERSION, started, completed, passed, plan.warmUps(), plan.runs(), servers, records);
        JsonFiles.write(out.resolve(OutFolder.RESULT), report);
        JsonFiles.writeText(out.resolve(PAGE), ReportText.markdown(report));
        return report;
    }

    private Optional<String> failure(List<Entry> records) {
        List<Entry> faults = records.stream()
                .filter(entry ->
                        entry.status() == Status.FAILED || (entry.status() == Status.UNAVAILABLE && isAskedFor(entry)))
                .toList();
        if (faults.isEmpty()) {
            return records.stream().anyMatch(entry -> entry.status() == Status.PASSED)
                    ? Optional.empty()
                    : Optional.of("nothing was validated, since this machine can run none of those cases");
        }
        return Optional.of(faults.size() + " of " + records.size() + " records did not pass; the first, "
                + faults.getFirst().title() + ": " + faults.getFirst().error());
    }

    private boolean isAskedFor(Entry entry) {
        return plan.named().contains(entry.backend());
    }
}
