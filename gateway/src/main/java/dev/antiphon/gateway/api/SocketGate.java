package dev.antiphon.gateway.api;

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
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** The way into any WebSocket: who may open one, and the handshake. */
final class SocketGate {
    private static final String KEY_PROTOCOL = "openai-insecure-api-key.";

    private final RealtimeSettings settings;
    private final ApiKey key;
    private final ClientSecrets secrets;

    SocketGate(RealtimeSettings settings, ApiKey key, ClientSecrets secrets) {
        this.settings = settings;
        this.key = key;
        this.secrets = secrets;
    }

    /** Throws unless the request may open a socket. Returns the session of a client secret, if that is what was offered. */
    Optional<Fields> check(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Optional<Fields> granted = authorise(request);
        if (!"websocket".equalsIgnoreCase(request.getHeader(HttpHeaders.UPGRADE))) {
            response.setHeader(HttpHeaders.UPGRADE, "websocket");
            throw new ApiException(
                    HttpStatus.UPGRADE_REQUIRED, "upgrade_required", null, request.getRequestURI() + " is a WebSocket");
        }
        return granted;
    }

    /** Runs {@code abandon} if the handshake fails. */
    static void upgrade(
            HttpServletRequest request, HttpServletResponse response, ServerEndpointConfig endpoint, Runnable abandon)
            throws IOException, DeploymentException {
        try {
            ServerContainer container =
                    (ServerContainer) request.getServletContext().getAttribute(ServerContainer.class.getName());
            container.upgradeHttpToWebSocket(request, response, endpoint, Map.of());
        } finally {
            if (response.getStatus() != HttpServletResponse.SC_SWITCHING_PROTOCOLS) {
                abandon.run();
            }
        }
    }

    static ServerEndpointConfig endpoint(Endpoint socket, String path, String subprotocol) {
        return ServerEndpointConfig.Builder.create(socket.getClass(), path)
                .subprotocols(List.of(subprotocol))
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
}
