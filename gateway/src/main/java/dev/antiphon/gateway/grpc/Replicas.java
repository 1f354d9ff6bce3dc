package dev.antiphon.gateway.grpc;

import com.google.common.hash.Hashing;
import com.google.common.net.HostAndPort;
import dev.antiphon.stage.Service;
import dev.antiphon.v1.StageDescription;
import dev.antiphon.v1.VoiceDescription;
import io.grpc.ChannelCredentials;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replicas of one stage. A name stands for all its addresses, and is looked up again as long as the gateway runs. */
public final class Replicas implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Replicas.class);
    private static final Duration WHILE_UP = Duration.ofSeconds(1);
    private static final Duration WHILE_DOWN = Duration.ofMillis(200);

    private final Service service;
    private final List<HostAndPort> names;
    private final ChannelCredentials credentials;
    private final Thread watcher;
    private volatile Map<InetSocketAddress, Replica> replicas = Map.of();

    /** @param addresses each {@code HOST:PORT}; none stands for the stage's default port on loopback */
    Replicas(Service service, List<String> addresses, ChannelCredentials credentials) {
        this.credentials = credentials;
        this.service = service;
        names = addresses.isEmpty()
                ? List.of(HostAndPort.fromParts("127.0.0.1", service.defaultPort()))
                : addresses.stream().map(this::parse).toList();
        resolve();
        watcher = Thread.ofVirtual().name(service.label() + "-watch").start(this::watch);
    }

    public Service service() {
        return service;
    }

    public List<Replica> all() {
        return List.copyOf(replicas.values());
    }

    public boolean isUp() {
        return all().stream().anyMatch(Replica::isUp);
    }

    /** Empty while no replica is up. */
    public Optional<String> model() {
        return descriptions().stream().map(StageDescription::getModel).findFirst();
    }

    /** Of those that are up. */
    List<StageDescription> descriptions() {
        return all().stream()
                .flatMap(replica -> Optional.ofNullable(replica.health().description()).stream())
                .toList();
    }

    /** Whether some replica is up, and none that is objects to replies that may be thrown away. */
    boolean takesEarlyReplies() {
        List<StageDescription> up = descriptions();
        return !up.isEmpty() && up.stream().noneMatch(StageDescription::getDeclinesEarlyReplies);
    }

    /** In the order to try them: the least busy first, and last those that were down, as they may just have started. */
    List<Replica> candidates() {
        return ranked(replica -> replica.streams.get());
    }

    /** Without those that are known to lack the voice, unless all of them do. */
    List<Replica> candidatesWith(Predicate<VoiceDescription> voice) {
        List<Replica> all = candidates();
        List<Replica> able = all.stream()
                .filter(replica -> !replica.isUp() || replica.voices().stream().anyMatch(voice))
                .toList();
        return able.isEmpty() ? all : able;
    }

    /** The same order for the same key, on every gateway. A replica that comes or goes moves only its own share of keys. */
    List<Replica> candidatesFor(String key) {
        return ranked(replica -> Hashing.murmur3_32_fixed()
                .hashUnencodedChars(key + replica.address())
                .asInt());
    }

    private List<Replica> ranked(ToIntFunction<Replica> rank) {
        record Ranked(Replica replica, boolean down, int rank) {}
        List<Replica> shuffled = new ArrayList<>(all());
        Collections.shuffle(shuffled);
        return shuffled.stream()
                .map(replica -> new Ranked(replica, !replica.isUp(), rank.applyAsInt(replica)))
                .sorted(Comparator.comparing(Ranked::down).thenComparingInt(Ranked::rank))
                .map(Ranked::replica)
                .toList();
    }

    /** Asks all of them at once, and waits for the answers. */
    static void check(List<Replica> replicas) {
        try (ExecutorService each = Executors.newVirtualThreadPerTaskExecutor()) {
            replicas.forEach(replica -> each.execute(replica::check));
        }
    }

    private void watch() {
        try {
            while (true) {
                check(all());
                Thread.sleep(isUp() ? WHILE_UP : WHILE_DOWN);
                resolve();
            }
        } catch (InterruptedException closed) {
            all().forEach(replica -> replica.channel.shutdownNow());
        }
    }

    private void resolve() {
        Map<InetSocketAddress, Replica> known = replicas;
        Map<InetSocketAddress, Replica> found = new LinkedHashMap<>();
        for (HostAndPort name : names) {
            for (InetSocketAddress socket : lookUp(name)) {
                found.computeIfAbsent(
                        socket,
                        _ -> known.containsKey(socket)
                                ? known.get(socket)
                                : new Replica(service.label(), socket, credentials));
            }
        }
        replicas = found;
        known.forEach((socket, replica) -> {
            if (!found.containsKey(socket)) {
                // Its streams go on to their end.
                replica.channel.shutdown();
            }
        });
    }

    /** A name that does not resolve keeps the addresses that it had. */
    private List<InetSocketAddress> lookUp(HostAndPort name) {
        try {
            return Arrays.stream(InetAddress.getAllByName(name.getHost()))
                    .map(address -> new InetSocketAddress(address, name.getPort()))
                    .toList();
        } catch (UnknownHostException e) {
            LOG.debug("Cannot resolve {}", name, e);
            return replicas.keySet().stream()
                    .filter(socket -> socket.getHostString().equals(name.getHost()))
                    .toList();
        }
    }

    private HostAndPort parse(String address) {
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

    @Override
    public void close() {
        watcher.interrupt();
    }
}
