package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** Which connections Kubernetes would allow under the policies of one namespace. */
record NetworkPolicies(String namespace, List<JsonNode> policies) {
    /** A pod with its labels. Anything outside the cluster has the empty namespace. */
    record Peer(String name, String namespace, JsonNode labels) {}

    boolean allow(Peer from, Peer to, int port) {
        return allow(from, "Egress", to, port) && allow(to, "Ingress", from, port);
    }

    static boolean selects(JsonNode selector, JsonNode labels) {
        return selector.path("matchLabels")
                        .propertyStream()
                        .allMatch(label -> label.getValue().equals(labels.path(label.getKey())))
                && selector.path("matchExpressions").valueStream().allMatch(expression -> {
                    assertThat(expression.path("operator").asString()).isEqualTo("In");
                    return expression
                            .path("values")
                            .valueStream()
                            .anyMatch(labels.path(expression.path("key").asString())::equals);
                });
    }

    /** A pod that no policy selects for a direction is open in it. */
    private boolean allow(Peer pod, String direction, Peer other, int port) {
        List<JsonNode> own = policies.stream()
                .map(policy -> policy.path("spec"))
                .filter(spec -> pod.namespace().equals(namespace) && selects(spec.path("podSelector"), pod.labels()))
                .filter(spec -> Compose.strings(spec.path("policyTypes")).contains(direction))
                .toList();
        boolean out = direction.equals("Egress");
        return own.isEmpty()
                || own.stream()
                        .flatMap(spec -> spec.path(out ? "egress" : "ingress").valueStream())
                        .anyMatch(rule ->
                                hasPort(rule.path("ports"), port) && hasPeer(rule.path(out ? "to" : "from"), other));
    }

    private static boolean hasPort(JsonNode ports, int port) {
        return ports.isEmpty()
                || ports.valueStream().anyMatch(range -> {
                    int first = range.path("port").asInt();
                    return first <= port && port <= range.path("endPort").asInt(first);
                });
    }

    private boolean hasPeer(JsonNode peers, Peer other) {
        JsonNode itsNamespace = Json.object().put("kubernetes.io/metadata.name", other.namespace());
        return peers.isEmpty()
                || peers.valueStream().anyMatch(peer -> {
                    assertThat(peer.propertyNames()).isSubsetOf("namespaceSelector", "podSelector");
                    boolean near = peer.has("namespaceSelector")
                            ? selects(peer.path("namespaceSelector"), itsNamespace)
                            : other.namespace().equals(namespace);
                    return near && selects(peer.path("podSelector"), other.labels());
                });
    }
}
