package dev.antiphon.thinker.remote;

import dev.antiphon.thinker.remote.UpstreamException.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Asks a server whether it will serve, which model, and with what context. */
public final class Discovery {
    private static final Duration LIMIT = Duration.ofSeconds(10);
    private static final int MODELS_NAMED = 10;

    /** Where vLLM and SGLang, llama.cpp, and various hosted services list a model's context. */
    private static final List<String> CONTEXT_FIELDS =
            List.of("/max_model_len", "/meta/n_ctx", "/context_length", "/context_window", "/max_context_length");

    private final Upstream upstream;
    private final RemoteServer server;
    private volatile boolean servesUnlisted;

    Discovery(Upstream upstream) {
        this.upstream = upstream;
        server = upstream.server;
    }

    /** Asks once, or throws {@link UpstreamException}. */
    public static Served ask(RemoteServer server) throws InterruptedException {
        try (Upstream upstream = new Upstream(server)) {
            return new Discovery(upstream).check(null);
        }
    }

    /** A model that was being served {@code before} stays the choice while the server lists it. */
    Served check(@Nullable Served before) throws InterruptedException {
        Deadline deadline = Deadline.after(LIMIT);
        List<JsonNode> models = list(deadline);
        String name = server.model().isEmpty() ? choose(models, before) : server.model();
        JsonNode entry = find(models, name);
        boolean llamaCpp =
                models.size() == 1 && text(models.getFirst(), "owned_by").equals("llamacpp");
        if (entry.isMissingNode() && !llamaCpp && !servesUnlisted) {
            tryUnlisted(name, models, deadline);
            servesUnlisted = true;
        }
        // llama.cpp answers to any name, and lists its model to anybody: only this route shows that the key is right.
        JsonNode settings = llamaCpp ? optional("/props", deadline) : MissingNode.getInstance();
        if (server.contextTokens() != null) {
            return new Served(name, server.contextTokens());
        }
        // Ollama knows a model's context only while it is loaded.
        JsonNode loaded = List.of("library", "ollama").contains(text(entry, "owned_by"))
                ? find(elements(optional("/api/ps", deadline).path("models")), name)
                : MissingNode.getInstance();
        Optional<Integer> context = Stream.concat(
                        Stream.of(settings.at("/default_generation_settings/n_ctx"), loaded.path("context_length")),
                        CONTEXT_FIELDS.stream().map(entry::at))
                .map(size -> size.asInt(0))
                .filter(size -> size > 0)
                .findFirst();
        return context.isEmpty() && before != null && before.model().equals(name)
                ? before
                : new Served(name, context.orElse(null));
    }

    private List<JsonNode> list(Deadline deadline) throws InterruptedException {
        try {
            JsonNode listing = upstream.get(server.route("/models"), deadline);
            return elements(listing.isArray() ? listing : listing.path("data"));
        } catch (UpstreamException e) {
            if (e.fault() == Fault.NOT_FOUND) {
                return List.of();
            }
            throw e;
        }
    }

    private String choose(List<JsonNode> models, @Nullable Served before) {
        if (before != null && !find(models, before.model()).isMissingNode()) {
            return before.model();
        }
        if (models.size() == 1) {
            return text(models.getFirst(), "id");
        }
        throw new UpstreamException(
                Fault.NOT_FOUND,
                models.isEmpty()
                        ? server + " lists no models; check the URL, or name one with --thinker-model"
                        : server + " has several models; choose one with --thinker-model: " + names(models));
    }

    /** Proxies serve names that they do not list, and some servers list nothing. One token settles it. */
    private void tryUnlisted(String name, List<JsonNode> models, Deadline deadline) throws InterruptedException {
        try {
            upstream.chat(ChatBody.trial(name), deadline).close();
        } catch (UpstreamException e) {
            if (!models.isEmpty() && (e.fault() == Fault.NOT_FOUND || e.fault() == Fault.REJECTED)) {
                throw new UpstreamException(
                        Fault.NOT_FOUND, server + " has no model '" + name + "'; it has " + names(models));
            }
            throw e.fault() == Fault.REJECTED ? new UpstreamException(Fault.NOT_FOUND, e.getMessage()) : e;
        }
    }

    /** A proxy in front of the server may pass on nothing but OpenAI's routes. */
    private JsonNode optional(String path, Deadline deadline) throws InterruptedException {
        try {
            return upstream.get(server.ownRoute(path), deadline);
        } catch (UpstreamException e) {
            if (e.fault() == Fault.WRONG_KEY) {
                throw e;
            }
            return MissingNode.getInstance();
        }
    }

    private String names(List<JsonNode> models) {
        String first = models.stream()
                .limit(MODELS_NAMED)
                .map(model -> text(model, "id"))
                .collect(Collectors.joining(", "));
        return models.size() > MODELS_NAMED ? first + " and " + (models.size() - MODELS_NAMED) + " more" : first;
    }

    /** Ollama takes a name without a tag for its {@code latest}. */
    private static JsonNode find(List<JsonNode> models, String name) {
        return models.stream()
                .filter(model -> Stream.of(text(model, "id"), text(model, "name"))
                        .anyMatch(List.of(name, name + ":latest")::contains))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static List<JsonNode> elements(JsonNode array) {
        return array.valueStream().toList();
    }

    private static String text(JsonNode object, String field) {
        return object.path(field).asString("");
    }
}
