package dev.antiphon.eval.suite;

import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.eval.client.Status;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.stage.Service;
import dev.antiphon.text.Normaliser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs suites against real servers. For one thread. */
public final class Evaluations implements Evaluator {
    private record Reached(Connection tested, Optional<Connection> scoring) {}

    private final Servers servers;
    private final Set<Suite> suites;
    private final Path scratch;
    private @Nullable Reached reached;

    /** The caller removes the {@code scratch} folder. */
    public Evaluations(Servers servers, Set<Suite> suites, Path scratch) {
        this.servers = servers;
        this.suites = suites;
        this.scratch = scratch;
    }

    public static Set<Service> stages(Set<Suite> suites) {
        return suites.stream().flatMap(suite -> suite.stages().stream()).collect(Collectors.toSet());
    }

    @Override
    public Run prepare(Plan plan) {
        plan.check();
        try {
            Workload workload = Workload.read(plan, Files.createTempDirectory(scratch, "data"));
            return new SuiteRun(plan, workload, this, scratch);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write to the temporary folder: " + e.getMessage(), e);
        }
    }

    @Override
    public Setup setup() throws InterruptedException {
        Status tested = Status.withWeights(tested());
        Status scoring = scoring().isPresent() ? Status.withWeights(scoring().get()) : tested;
        return tested.setup(stages(suites), speaks() ? scoring.scorer().orElse(null) : null);
    }

    Connection tested() throws InterruptedException {
        return reach().tested;
    }

    Optional<Connection> scoring() throws InterruptedException {
        return reach().scoring;
    }

    ScoreFeed scores() throws InterruptedException {
        return servers.scores(tested());
    }

    /** The spellings may have to be fetched, so they are left alone where no English is scored. */
    Normaliser normaliser(Suite suite, String language) {
        boolean scored = suite.speaks() || suite == Suite.ASR;
        return Normaliser.forLanguage(language, scored && language.equals("en") ? servers.spellings() : Map.of());
    }

    private boolean speaks() {
        return suites.stream().anyMatch(Suite::speaks);
    }

    private Reached reach() throws InterruptedException {
        if (reached == null) {
            Connection tested = servers.tested();
            reached = new Reached(tested, speaks() ? servers.scoring(tested) : Optional.empty());
        }
        return reached;
    }
}
