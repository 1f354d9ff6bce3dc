package dev.antiphon.eval.client;

import dev.antiphon.eval.result.Setup;
import dev.antiphon.stage.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a server said of itself at one moment. */
public final class Status {
    private static final Duration HASHING_LIMIT = Duration.ofMinutes(10);
    private static final Duration HASHING_POLL = Duration.ofMillis(500);

    private final JsonNode json;

    private Status(JsonNode json) {
        this.json = json;
    }

    public static Status of(Connection server) {
        JsonNode json = server.status();
        if (!json.has("stages")) {
            throw server.notAntiphon();
        }
        return new Status(json);
    }

    /** Waits until the server knows the hashes of its weights. */
    public static Status withWeights(Connection server) throws InterruptedException {
        for (long start = System.nanoTime(); ; Thread.sleep(HASHING_POLL)) {
            Status status = of(server);
            if (!status.isHashing()) {
                return status;
            }
            if (System.nanoTime() - start > HASHING_LIMIT.toNanos()) {
                throw new ClientException("the server has still not hashed its weights");
            }
        }
    }

    public boolean isHashing() {
        return json.findValues("weights_pending").stream().anyMatch(JsonNode::asBoolean);
    }

    /** Throws if one of those stages has no replica that is up. */
    public Setup setup(Set<Service> stages, Setup.@Nullable Model scorer) {
        List<Setup.Replica> all = new ArrayList<>();
        for (Service stage : stages) {
            List<JsonNode> up = replicas(stage.label());
            if (up.isEmpty()) {
                throw new ClientException("the server has no " + stage.label() + " that is up");
            }
            up.forEach(replica -> all.add(new Setup.Replica(
                    stage.label(),
                    replica.path("build").asString(""),
                    model(replica),
                    replica.path("device").asString(""),
                    replica.path("hardware").asString(""),
                    strings(replica.path("settings")))));
        }
        all.sort(Comparator.comparing(Setup.Replica::toString));
        return new Setup(
                json.path("build").asString(""),
                json.path("commit").asString(""),
                scorer,
                json.at("/vad/detector").asString(""),
                all);
    }

    public Optional<Setup.Model> scorer() {
        List<Setup.Model> models = replicas(Service.ASR_SCORER.label()).stream()
                .map(replica -> model(replica.path("scorer")))
                .distinct()
                .toList();
        if (models.size() > 1) {
            throw new ClientException("the server's scorers run different models, so their scores cannot be pooled");
        }
        return models.stream().findFirst();
    }

    /** By stage and counter. What fell, such as free pages, rose by 0. */
    public Map<String, Map<String, Long>> riseSince(Status before) {
        Map<String, Map<String, Long>> rises = new TreeMap<>();
        for (String stage : json.path("stages").propertyNames()) {
            for (JsonNode replica : replicas(stage)) {
                JsonNode earlier = before.replicas(stage).stream()
                        .filter(other -> other.path("address").equals(replica.path("address")))
                        .findFirst()
                        .orElse(replica)
                        .path("counters");
                Map<String, Long> own = rises.computeIfAbsent(stage, _ -> new TreeMap<>());
                replica.path("counters")
                        .forEachEntry((name, now) -> own.merge(
                                name,
                                Math.max(0, now.asLong(0) - earlier.path(name).asLong(0)),
                                Long::sum));
            }
        }
        return rises;
    }

    /** A model as a result may name it: a folder without those above it, and a server without its address. */
    public static String publicName(String model) {
        return model.replaceAll("https?://[^,\\s]*", "remote")
                .replaceAll("(?<=^|,)(\\s*)(?:[/~.]|[A-Za-z]:\\\\)(?:[^,]*[/\\\\])?(?=[^,/\\\\])", "$1");
    }

    private List<JsonNode> replicas(String stage) {
        return json.path("stages")
                .path(stage)
                .path("replicas")
                .valueStream()
                .filter(replica -> replica.path("ready").asBoolean(false))
                .toList();
    }

    private static Setup.Model model(JsonNode json) {
        return new Setup.Model(
                publicName(json.path("model").asString("")),
                json.path("revision").asString(""),
                strings(json.path("weights")));
    }

    private static Map<String, String> strings(JsonNode json) {
        Map<String, String> strings = new TreeMap<>();
        json.forEachEntry((name, value) -> strings.put(name, value.asString("")));
        return strings;
    }
}
