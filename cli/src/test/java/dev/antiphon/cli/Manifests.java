package dev.antiphon.cli;

import dev.antiphon.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** What Kustomize makes of one layout in {@code deploy/kubernetes}. */
record Manifests(String name, String yaml, List<JsonNode> objects) {
    static Manifests ofOverlay(Path folder, String name) throws IOException, InterruptedException {
        return build(folder, name, Fixtures.root().resolve("deploy/kubernetes/overlays/" + name));
    }

    /** The base with these components, as an operator's own overlay would have it. */
    static Manifests ofComponents(Path folder, String... components) throws IOException, InterruptedException {
        String name = String.join("+", components);
        Path overlay = Files.createDirectory(folder.resolve(name)).toRealPath();
        Path deploy =
                overlay.relativize(Fixtures.root().resolve("deploy/kubernetes").toRealPath());
        Files.writeString(
                overlay.resolve("kustomization.yaml"),
                Json.MAPPER.writeValueAsString(Map.of(
                        "namespace", "antiphon",
                        "resources", List.of(deploy + "/base"),
                        "components",
                                Stream.of(components)
                                        .map(component -> deploy + "/components/" + component)
                                        .toList())));
        return build(folder, name, overlay);
    }

    /** In the order of their names. */
    List<JsonNode> all(String... kinds) {
        return objects.stream()
                .filter(object -> List.of(kinds).contains(object.path("kind").asString()))
                .sorted((a, b) -> nameOf(a).compareTo(nameOf(b)))
                .toList();
    }

    JsonNode one(String kind, String name) {
        return all(kind).stream()
                .filter(object -> nameOf(object).equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("there is no " + kind + " named " + name));
    }

    List<JsonNode> workloads() {
        return all("Deployment", "StatefulSet", "Job");
    }

    /** The names of the workloads whose pods have all these labels. */
    List<String> selectedBy(JsonNode labels) {
        JsonNode selector = Json.object().set("matchLabels", labels);
        return workloads().stream()
                .filter(workload -> NetworkPolicies.selects(selector, workload.at("/spec/template/metadata/labels")))
                .map(Manifests::nameOf)
                .toList();
    }

    Map<String, String> environment(JsonNode container) {
        Map<String, String> environment = new TreeMap<>();
        for (JsonNode map : container.path("envFrom").findValues("configMapRef")) {
            one("ConfigMap", map.path("name").asString())
                    .path("data")
                    .forEachEntry((variable, value) -> environment.put(variable, value.asString()));
        }
        for (JsonNode variable : container.path("env")) {
            environment.put(
                    variable.path("name").asString(), variable.path("value").asString(""));
        }
        return environment;
    }

    static String nameOf(JsonNode object) {
        return object.at("/metadata/name").asString();
    }

    static JsonNode containerOf(JsonNode workload) {
        return workload.at("/spec/template/spec/containers/0");
    }

    @Override
    public String toString() {
        return name;
    }

    private static Manifests build(Path folder, String name, Path overlay) throws IOException, InterruptedException {
        String yaml = KubernetesApi.start(folder, "kubectl", "kustomize", overlay.toString())
                .finish()
                .output();
        List<JsonNode> objects = YAMLMapper.shared()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(yaml)
                .readAll();
        return new Manifests(name, yaml, objects);
    }
}
