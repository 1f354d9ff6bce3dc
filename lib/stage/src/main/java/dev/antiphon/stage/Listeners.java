package dev.antiphon.stage;

import dev.antiphon.stage.tls.GrpcTls;
import dev.antiphon.stage.tls.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.Binder;

/**
 * Where a service listens. It turns the service's own hosts and ports into Spring's, which services in one JVM could not
 * set apart, and these outrank any that Spring was given directly: nothing else opens a port.
 */
final class Listeners {
    private static final String LOOPBACK = "127.0.0.1";

    final String host;

    /** Of a stage's gRPC server. */
    final Optional<Tls> tls;

    final Map<String, Object> springSettings = new HashMap<>();

    Listeners(Service service, Binder settings) {
        String prefix = service.prefix();
        host = text(settings, prefix + ".host").orElse(LOOPBACK);
        int port = settings.bind(prefix + ".port", Integer.class).orElseGet(service::defaultPort);
        String managementHost = text(settings, prefix + ".management-host").orElse(host);
        var managementPort = settings.bind(prefix + ".management-port", Integer.class);
        springSettings.put(prefix + ".management-host", managementHost);
        springSettings.put("management.server.port", "");

        if (service == Service.GATEWAY) {
            tls = Optional.empty();
            listen("server", host, port);
            managementPort.ifBound(other -> requireFree(managementHost, other));
        } else {
            tls = Tls.ofGrpc(settings);
            tls.ifPresent(_ -> springSettings.putAll(GrpcTls.SERVER_SETTINGS));
            listen("spring.grpc.server", host, port);
            managementPort.ifBound(other -> listen("server", managementHost, other));
            springSettings.put("spring.main.web-application-type", managementPort.isBound() ? "servlet" : "none");
        }
        if (port != 0 && managementPort.orElseGet(() -> 0) == port) {
            throw new IllegalArgumentException(prefix + ".management-port must differ from the port, which is " + port);
        }
    }

    /** To Tomcat and gRPC, a blank address is all of them. */
    private static Optional<String> text(Binder settings, String name) {
        return Optional.of(settings.bind(name, String.class).orElseGet(() -> "").strip())
                .filter(text -> !text.isEmpty());
    }

    private void listen(String server, String address, int port) {
        requireFree(address, port);
        springSettings.put(server + ".address", address);
        springSettings.put(server + ".port", port);
    }

    /** Tries the port first, so that nobody waits for a model to load only to hear that the port is taken. */
    private static void requireFree(String host, int port) {
        try {
            new ServerSocket(port, 1, InetAddress.getByName(host)).close();
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("the host " + host + " is unknown", e);
        } catch (IOException e) {
            boolean taken = String.valueOf(e.getMessage()).contains("in use");
            throw new IllegalStateException(
                    taken
                            ? "port " + port + " on " + host + " is already in use"
                            : "cannot listen on port " + port + " of " + host + ": " + e.getMessage(),
                    e);
        }
    }
}
