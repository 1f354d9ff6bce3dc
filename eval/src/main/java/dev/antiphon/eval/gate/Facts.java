package dev.antiphon.eval.gate;

import dev.antiphon.eval.result.Result;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.eval.suite.Suite;
import dev.antiphon.stage.Service;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What two runs must share to be compared, by name, so that a difference can be told in words. */
public final class Facts {
    private Facts() {}

    /** For the repeats of one calibration: all that is known of the run, and of the services that it uses. */
    static Map<String, String> ofRepeat(Stage stage, Result.Data data, Setup setup) {
        Map<String, String> facts = ofSettings(stage);
        facts.put("the data's SHA-256", data.digest());
        facts.put("the build", setup.build());
        Setup.Model scorer = setup.scorer();
        if (scorer != null && stage.suite().speaks()) {
            facts.put("the scorer", describe(scorer));
        }
        if (stage.suite() == Suite.DUPLEX) {
            facts.put("the turn detector", setup.detector());
        }
        for (Service service : stage.suite().stages()) {
            String its = "the " + service.label() + "'s ";
            List<Setup.Replica> replicas = replicas(setup, service);
            if (replicas.stream().anyMatch(replica -> !replica.build().equals(setup.build()))) {
                facts.put(its + "own build", joined(replicas, Setup.Replica::build));
            }
            facts.put(its + "model", joined(replicas, replica -> describe(replica.model())));
            facts.put(its + "hardware", joined(replicas, Facts::hardware));
            replicas.stream()
                    .flatMap(replica -> replica.settings().keySet().stream())
                    .forEach(key -> facts.put(
                            its + key,
                            joined(replicas, replica -> replica.settings().getOrDefault(key, ""))));
        }
        return facts;
    }

    static Map<String, String> ofSettings(Stage stage) {
        Map<String, String> facts =
                new TreeMap<>(Map.of("the suite", stage.suite().label()));
        stage.options().values().forEach((key, value) -> facts.put(key, value.toString()));
        return facts;
    }

    /** By service, of those that the suite uses. */
    static SortedMap<String, String> hardware(Suite suite, Setup setup) {
        SortedMap<String, String> hardware = new TreeMap<>();
        suite.stages().forEach(used -> hardware.put(used.label(), joined(replicas(setup, used), Facts::hardware)));
        return hardware;
    }

    public static String describe(Setup.Model model) {
        return model.name()
                + (model.revision().isEmpty() ? "" : "@" + model.revision())
                + (model.weights().isEmpty() ? "" : " " + new TreeMap<>(model.weights()));
    }

    /** Each difference in words; empty if there is none. */
    public static Optional<String> differences(Map<String, String> then, Map<String, String> now) {
        return Stream.concat(then.keySet().stream(), now.keySet().stream())
                .distinct()
                .sorted()
                .filter(key -> !Objects.equals(then.get(key), now.get(key)))
                .map(key -> key + " was " + then.getOrDefault(key, "not set") + " and is "
                        + now.getOrDefault(key, "not set"))
                .reduce((first, second) -> first + "; " + second);
    }

    private static List<Setup.Replica> replicas(Setup setup, Service service) {
        return setup.replicas().stream()
                .filter(replica -> replica.stage().equals(service.label()))
                .toList();
    }

    private static String hardware(Setup.Replica replica) {
        return replica.device() + ": " + replica.hardware();
    }

    private static String joined(List<Setup.Replica> replicas, Function<Setup.Replica, String> fact) {
        return replicas.isEmpty()
                ? "none"
                : replicas.stream().map(fact).sorted().collect(Collectors.joining(" + "));
    }
}
