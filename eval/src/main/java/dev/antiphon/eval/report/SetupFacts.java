package dev.antiphon.eval.report;

import dev.antiphon.eval.report.Facts.Fact;
import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Setup;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What was measured, on what and with what. */
final class SetupFacts {
    /** A set of clips may have a file for each. */
    private static final int INPUT_FILES = 20;

    private SetupFacts() {}

    static List<Facts> of(Result result) {
        return of(result.settings(), result.data(), result.setup(), result.counters());
    }

    static List<Facts> of(
            Map<String, String> settings,
            Result.Data data,
            @Nullable Setup setup,
            Map<String, Map<String, Long>> counted) {
        List<Facts> groups = new ArrayList<>();
        groups.add(group("Run", facts(settings)));
        groups.add(group("Inputs", inputs(data)));
        if (setup != null) {
            groups.addAll(server(setup));
        }
        counted.forEach((stage, counters) -> groups.add(group("Counted in the run: " + stage, facts(counters))));
        return groups.stream().filter(group -> !group.facts().isEmpty()).toList();
    }

    private static List<Facts> server(Setup setup) {
        List<Facts> groups = new ArrayList<>();
        groups.add(group("Server", Stream.of(new Fact("Build", setup.build()), new Fact("Commit", setup.commit()))));
        if (setup.scorer() != null) {
            groups.add(group("Scorer", model(setup.scorer())));
        }
        setup.replicas().stream().distinct().forEach(replica -> {
            long copies = setup.replicas().stream().filter(replica::equals).count();
            Stream<Fact> machine = Stream.of(
                    new Fact("Replicas", Long.toString(copies)),
                    new Fact("Device", replica.device()),
                    new Fact("Hardware", replica.hardware()));
            groups.add(group(
                    "Stage: " + replica.stage(),
                    Stream.concat(Stream.concat(model(replica.model()), machine), facts(replica.settings()))));
        });
        return groups;
    }

    private static Stream<Fact> inputs(Result.Data data) {
        List<Fact> facts = new ArrayList<>();
        facts.add(new Fact("SHA-256 of the items", data.digest()));
        data.files().stream().limit(INPUT_FILES).forEach(file -> facts.add(new Fact(file.name(), file.sha256())));
        if (data.files().size() > INPUT_FILES) {
            facts.add(new Fact(Text.count(data.files().size() - INPUT_FILES, "more file"), "listed in result.json"));
        }
        return facts.stream();
    }

    private static Stream<Fact> model(Setup.Model model) {
        return Stream.concat(
                Stream.of(new Fact("Model", model.name()), new Fact("Revision", model.revision())),
                facts(model.weights()));
    }

    private static Stream<Fact> facts(Map<String, ?> values) {
        return values.entrySet().stream().map(entry -> new Fact(entry.getKey(), String.valueOf(entry.getValue())));
    }

    private static Facts group(String title, Stream<Fact> facts) {
        return new Facts(title, facts.filter(fact -> !fact.value().isEmpty()).toList());
    }
}
