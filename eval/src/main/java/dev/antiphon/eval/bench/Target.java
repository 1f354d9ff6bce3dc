package dev.antiphon.eval.bench;

import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.eval.client.Status;
import dev.antiphon.eval.result.Setup;
import dev.antiphon.stage.Service;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * The server that is measured.
 *
 * @param setup null unless it is Antiphon
 * @param model the name that requests give
 */
record Target(Connection server, @Nullable Setup setup, String model) {

    static Target of(Connection server, SweepPlan plan, Set<Service> stages) throws InterruptedException {
        String named = plan.content().model();
        if (optional(server, "/v1/status").has("stages")) {
            if (Status.of(server).isHashing()) {
                System.err.println("Waiting for the server to hash its weights...");
            }
            Setup setup = Status.withWeights(server).setup(stages, null);
            return new Target(server, setup, Objects.requireNonNullElse(named, "antiphon"));
        }
        return new Target(
                server,
                null,
                Optional.ofNullable(named)
                        .orElseGet(() ->
                                optional(server, "/v1/models").at("/data/0/id").asString("default")));
    }

    boolean isAntiphon() {
        return setup != null;
    }

    /** A missing node where the server lacks the route, which it may say in any way. */
    private static JsonNode optional(Connection server, String path) {
        try {
            return server.get(path);
        } catch (ClientException e) {
            if (e.isUnanswered()) {
                throw e;
            }
            return MissingNode.getInstance();
        }
    }
}
