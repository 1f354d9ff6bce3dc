package dev.antiphon.gateway.api;

import dev.antiphon.gateway.grpc.GrpcStages;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.websocket.DeploymentException;
import jakarta.websocket.Endpoint;
import jakarta.websocket.Extension;
import jakarta.websocket.server.ServerContainer;
import jakarta.websocket.server.ServerEndpointConfig;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import tools.jackson.databind.node.ObjectNode;

/** The way into a live conversation. Whatever can be refused is refused here, with an HTTP status. */
@Controller
final class RealtimeController {
    static final String PATH = "/v1/realtime";

    private static final String KEY_PROTOCOL = "openai-insecure-api-key.";
    private static final long SECRET_SECONDS = 600;

    private final RealtimeSettings settings;
    private final ApiKey key;
    private final ClientSecrets secrets;
    private final RealtimeSockets sockets;
    private final GrpcStages stages;

    RealtimeController(
            RealtimeSettings settings, ApiKey key, ClientSecrets secrets, RealtimeSockets sockets, GrpcStages stages) {
        this.settings = settings;
        this.key = key;
        this.secrets = secrets;
        this.sockets = sockets;
        this.stages = stages;
    }

    @GetMapping(PATH)
    void connect(HttpServletRequest request, HttpServletResponse response) throws IOException, DeploymentException {
        Optional<Fields> granted = authorise(request);
        if (!"websocket".equalsIgnoreCase(request.getHeader(HttpHeaders.UPGRADE))) {
            response.setHeader(HttpHeaders.UPGRADE, "websocket");
            throw new ApiException(HttpStatus.UPGRADE_REQUIRED, "upgrade_required", null, PATH + " is a WebSocket");
        }
        SessionDocument session =
                fresh("transcription".equals(request.getParameter("intent")), request.getParameter("model"));
        RealtimeSocket socket = sockets.admit(granted.map(session::updated).orElse(session));
        try {
            ServerContainer container =
                    (ServerContainer) request.getServletContext().getAttribute(ServerContainer.class.getName());
            container.upgradeHttpToWebSocket(request, response, endpoint(socket), Map.of());
        } finally {
            if (response.getStatus() != HttpServletResponse.SC_SWITCHING_PROTOCOLS) {
                socket.abandon();
            }
        }
    }

    @PostMapping(PATH + "/client_secrets")
    void issueSecret(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (!key.isSet()) {
            Origins.check(request, settings.allowedOrigins());
        }
        boolean bodiless =
                request.getContentLengthLong() <= 0 && request.getHeader(HttpHeaders.TRANSFER_ENCODING) == null;
        Fields fields = bodiless ? Json.read("{}") : Json.read(request);
        Fields lifetime = fields.objectOrEmpty("expires_after");
        lifetime.choice("anchor", List.of("created_at"));
        Instant expiry =
                Instant.now().plusSeconds(lifetime.integer("seconds", 10, 7200).orElse(SECRET_SECONDS));
        Fields given = fields.objectOrEmpty("session");
        fields.refuseOthers();
        ObjectNode body = Json.object()
                .put("value", secrets.issue(given.tree(), expiry))
                .put("expires_at", expiry.getEpochSecond());
        Json.write(body.set("session", fresh(false, null).updated(given).echo()), response);
    }

    /** Returns the session of a client secret, if that is what was offered. */
    private Optional<Fields> authorise(HttpServletRequest request) throws IOException {
        Optional<String> offered = ApiKey.bearer(request)
                .or(() -> Collections.list(request.getHeaders("Sec-WebSocket-Protocol")).stream()
                        .flatMap(header -> Arrays.stream(header.split(",", -1)))
                        .map(String::strip)
                        .filter(protocol -> protocol.startsWith(KEY_PROTOCOL))
                        .map(protocol -> protocol.substring(KEY_PROTOCOL.length()))
                        .findFirst());
        if (offered.filter(ClientSecrets::isOne).isPresent()) {
            return Optional.of(secrets.open(offered.get(), Instant.now()));
        }
        if (!key.isSet()) {
            Origins.check(request, settings.allowedOrigins());
        } else if (offered.filter(key::matches).isEmpty()) {
            throw ApiKey.refusal(offered.isPresent());
        }
        return Optional.empty();
    }

    private SessionDocument fresh(boolean transcription, @Nullable String model) {
        return SessionDocument.fresh(
                transcription,
                Optional.ofNullable(model).or(stages::thinkerModel).orElse("antiphon"),
                Instant.now().plus(settings.maxLength()),
                stages::voices);
    }

    private static ServerEndpointConfig endpoint(Endpoint socket) {
        return ServerEndpointConfig.Builder.create(socket.getClass(), PATH)
                .subprotocols(List.of("realtime"))
                .configurator(new ServerEndpointConfig.Configurator() {
                    @Override
                    public <T> T getEndpointInstance(Class<T> type) {
                        return type.cast(socket);
                    }

                    // No compression: audio hardly shrinks, and the stages need the cores.
                    @Override
                    public List<Extension> getNegotiatedExtensions(
                            List<Extension> installed, List<Extension> requested) {
                        return List.of();
                    }
                })
                .build();
    }
}
