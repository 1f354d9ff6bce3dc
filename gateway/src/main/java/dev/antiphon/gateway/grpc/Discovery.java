package dev.antiphon.gateway.grpc;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.antiphon.stage.Service;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The addresses for which a stage's names stand. For one thread at a time. */
final class Discovery {
    private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);

    private final List<HostAndPort> names;
    private final Replicas.Resolver resolver;
    private final Map<HostAndPort, List<InetSocketAddress>> latest = new HashMap<>();

    /** @param addresses each {@code HOST:PORT}; none stands for the stage's default port on loopback */
    Discovery(Service service, List<String> addresses, Replicas.Resolver resolver) {
        this.resolver = resolver;
        names = addresses.isEmpty()
                ? List.of(HostAndPort.fromParts("127.0.0.1", service.defaultPort()))
                : addresses.stream().map(address -> parse(service, address)).toList();
    }

    /** False if every name is itself an address. */
    boolean canChange() {
        return names.stream().anyMatch(name -> !InetAddresses.isInetAddress(name.getHost()));
    }

    /** A name that does not resolve keeps the addresses that it had, since it may be DNS that is down. */
    Set<InetSocketAddress> lookUp() {
        Set<InetSocketAddress> found = new LinkedHashSet<>();
        for (HostAndPort name : names) {
            try {
                InetAddress[] addresses = resolver.resolve(name.getHost());
                latest.put(
                        name,
                        Arrays.stream(addresses)
                                .map(address -> new InetSocketAddress(address, name.getPort()))
                                .toList());
            } catch (UnknownHostException e) {
                LOG.debug("Cannot resolve {}", name, e);
            }
            found.addAll(latest.getOrDefault(name, List.of()));
        }
        return found;
    }

    private static HostAndPort parse(Service service, String address) {
        String wrong = "the address of a " + service.label() + " must be HOST:PORT, but is '" + address + "'";
        HostAndPort name;
        try {
            name = HostAndPort.fromString(address.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(wrong, e);
        }
        if (!name.hasPort() || name.getHost().isEmpty()) {
            throw new IllegalArgumentException(wrong);
        }
        return name;
    }
}
