package dev.antiphon.gateway.api;

import dev.antiphon.gateway.keys.ApiKey;
import dev.antiphon.gateway.keys.Pass;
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
import java.util.function.Function;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** The way into any WebSocket: who may open one, and the handshake. */
final class SocketGate {
    private static final String KEY_PROTOCOL = "openai-insecure-api-key.";

    private final Door door;

    SocketGate(Door door) {
        this.door = door;
    }

    /** Throws unless the request has a key that may open a socket. */
    void check(HttpServletRequest request, HttpServletResponse response) {
        if (!door.keys.isLocked()) {
            door.sites.checkOrigin(request);
        }
        Passes.issue(Passes.identify(door.keys, offered(request)), request);
        requireUpgrade(request, response);
    }

    /** The same, but a client secret will do. Returns its session, if that is what was offered. */
    Optional<Fields> checkKeyOrSecret(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String secret = offered(request).filter(ClientSecrets::isOne).orElse(null);
        if (secret == null) {
            check(request, response);
            return Optional.empty();
        }
        Optional<ApiKey> signer = ClientSecrets.signer(secret, door.keys);
        if (signer.isPresent()) {
            Passes.issue(signer.get(), request);
            requireUpgrade(request, response);
        } else if (door.keys.isLocked()) {
            throw ClientSecrets.foreign();
        } else {
            // Another replica's, which has no key to share either. It serves those who could come in without it.
            check(request, response);
        }
        return Optional.of(ClientSecrets.session(secret, Instant.now()));
    }

    /** Counts a socket against its key, until the action that {@code admit} is given is run. */
    static <T> T counted(HttpServletRequest request, Function<Runnable, T> admit) {
        Pass pass = Passes.of(request);
        Passes.require(pass.openSocket());
        try {
            return admit.apply(pass::closeSocket);
        } catch (RuntimeException e) {
            pass.closeSocket();
            throw e;
        }
    }

    private static void requireUpgrade(HttpServletRequest request, HttpServletResponse response) {
        if (!"websocket".equalsIgnoreCase(request.getHeader(HttpHeaders.UPGRADE))) {
            response.setHeader(HttpHeaders.UPGRADE, "websocket");
            throw new ApiException(
                    HttpStatus.UPGRADE_REQUIRED, "upgrade_required", null, request.getRequestURI() + " is a WebSocket");
        }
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

    private static Optional<String> offered(HttpServletRequest request) {
        return Passes.bearer(request)
                .or(() -> Collections.list(request.getHeaders("Sec-WebSocket-Protocol")).stream()
                        .flatMap(header -> Arrays.stream(header.split(",", -1)))
                        .map(String::strip)
                        .filter(protocol -> protocol.startsWith(KEY_PROTOCOL))
                        .map(protocol -> protocol.substring(KEY_PROTOCOL.length()))
                        .findFirst());
    }
}
