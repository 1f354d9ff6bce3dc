package dev.antiphon.cli;

import dev.antiphon.models.ModelStore;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "pull", sortOptions = false, description = "Fetch all the models that a configuration needs.")
final class PullCommand implements Callable<Integer> {
    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Mixin
    ModelOptions models = new ModelOptions();

    @Override
    public Integer call() {
        Settings settings = models.settings();
        ModelStore store = ModelStore.fromEnvironment();
        Optional<String> remote = RemoteThinker.of(settings)
                .map(thinker -> "remote (" + thinker.server().base() + ")");
        ObjectNode pulled = Json.object();
        for (Stage stage : Stage.values()) {
            stage.pull(store, settings);
            boolean isRemote = stage == Stage.THINKER && remote.isPresent();
            report(stage.service.label(), isRemote ? remote.get() : stage.model(settings), pulled);
        }
        if (settings.text(Stage.SCORER_SETTING).isPresent()) {
            report("scorer", Stage.scorer(settings), pulled);
        }
        if (remote.isEmpty()) {
            settings.text(Stage.DRAFTER_SETTING).ifPresent(drafter -> report("drafter", drafter, pulled));
        }
        report(Vad.LABEL, new Vad(settings).pull(store), pulled);
        if (json) {
            System.out.println(
                    Json.object().put("store", store.folder().toString()).set("models", pulled));
        }
        return 0;
    }

    private void report(String label, String model, ObjectNode pulled) {
        pulled.put(label, model);
        if (!json) {
            System.out.printf("%-11s %s%n", label, model);
        }
    }
}
