package dev.antiphon.cli;

import dev.antiphon.asr.AsrScorerApplication;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.eval.client.Status;
import dev.antiphon.eval.suite.Evaluations;
import dev.antiphon.eval.suite.Servers;
import dev.antiphon.eval.suite.Suite;
import dev.antiphon.models.ModelStore;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The server that a command's flags name or describe, and the scorer that they ask for. */
record EvaluationServers(ClientOptions flags, Set<Suite> suites) implements Servers {
    @Override
    public Connection tested() throws InterruptedException {
        if (flags.url != null) {
            return flags.remote(flags.url, false).connection();
        }
        Set<Stage> needed = Arrays.stream(Stage.values())
                .filter(stage -> Evaluations.stages(suites).contains(stage.service))
                .collect(Collectors.toSet());
        Settings settings = flags.models.settings();
        return flags.startOwn(needed, suites.contains(Suite.DUPLEX) ? settings : ClientOptions.withoutSilero(settings))
                .connection();
    }

    /** A running server keeps its own scorer, so any other has to run here. */
    @Override
    public Optional<Connection> scoring(Connection tested) throws InterruptedException {
        String wanted = flags.models.scorer;
        if (flags.url == null
                || wanted == null
                || Status.of(tested)
                        .scorer()
                        .filter(own -> own.name().equals(wanted))
                        .isPresent()) {
            return Optional.empty();
        }
        Settings settings =
                ClientOptions.withoutSilero(flags.models.settings()).with(Stage.ASR_SCORER.modelSetting(), wanted);
        return Optional.of(flags.startOwn(Set.of(Stage.ASR_SCORER), settings).connection());
    }

    @Override
    public ScoreFeed scores(Connection tested) {
        return ScoreFeed.of(tested, flags.kafkaLogin());
    }

    @Override
    public Map<String, String> spellings() {
        return AsrScorerApplication.spellings(ModelStore.fromEnvironment(), Stage.scorer(flags.models.settings()));
    }
}
