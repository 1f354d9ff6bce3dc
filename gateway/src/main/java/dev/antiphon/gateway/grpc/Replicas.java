package dev.antiphon.gateway.grpc;

import com.google.common.hash.Hashing;
import dev.antiphon.stage.Service;
import dev.antiphon.v1.StageDescription;
import dev.antiphon.v1.StageLoad;
import dev.antiphon.v1.VoiceDescription;
import io.grpc.ChannelCredentials;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The replicas of one stage. A name stands for all its addresses, and is looked up again as long as the gateway runs. */
public final class Replicas implements AutoCloseable {
    private static final Duration LOOK_UP_EVERY = Duration.ofMillis(500);

    /** How long after a replica's first unanswered question a caller still waits for it. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** Gives all the addresses of a host. */
    @FunctionalInterface
    public interface Resolver {
        InetAddress[] resolve(String host) throws UnknownHostException;
    }

    /** How replicas are reached. Each takes at most {@code maxStreams} of this gateway's at once. */
    public record Options(ChannelCredentials credentials, int maxStreams, Resolver resolver) {
        public static final int DEFAULT_MAX_STREAMS = 2048;

        public Options(ChannelCredentials credentials, int maxStreams) {
            this(credentials, maxStreams, InetAddress::getAllByName);
        }
    }

    private final Service service;
    private final Options options;
    private final Discovery discovery;
    /** A platform thread, since a slow lookup would hold a carrier of the virtual ones. */
    private final Thread finder;

    private volatile Map<InetSocketAddress, Replica> replicas = Map.of();
    private Runnable onChange = () -> {};
    private boolean closed;

    /** @param addresses each {@code HOST:PORT}; none stands for the stage's default port on loopback */
    Replicas(Service service, List<String> addresses, Options options) {
        this.service = service;
        this.options = options;
        discovery = new Discovery(service, addresses, options.resolver());
        adopt(discovery.lookUp());
        finder = Thread.ofPlatform().name(service.label() + "-lookup").daemon().unstarted(this::keepLooking);
        if (discovery.canChange()) {
            finder.start();
        }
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

    /** Whether every replica that is up, and there is one, would refuse a new call. */
    boolean isFull() {
        return isUp() && loads().allMatch(StageLoad::getFull);
    }

    /** Whether one more call would leave half of some replica's capacity free, or find it idle. */
    boolean hasRoomToSpare() {
        return !isUp()
                || loads().anyMatch(load -> load.getCalls() == 0
                        || load.getCapacity() == 0
                        || 2 * (load.getCalls() + 1) <= load.getCapacity());
    }

    Stream<StageLoad> loads() {
        return all().stream().filter(Replica::isUp).map(Replica::load);
    }

    /** In the order to try them: the least loaded first, for its capacity if all know theirs. */
    List<Replica> candidates() {
        boolean comparable = loads().allMatch(load -> load.getCapacity() > 0);
        return ranked(replica -> {
            StageLoad load = replica.load();
            return (double) load.getCalls() / (comparable ? Math.max(1, load.getCapacity()) : 1);
        });
    }

    /** Without those that are known to lack the voice, unless all of them do. */
    List<Replica> candidatesWith(Predicate<VoiceDescription> voice) {
        List<Replica> all = candidates();
        List<Replica> able = all.stream()
                .filter(replica ->
                        replica.voices().isEmpty() || replica.voices().stream().anyMatch(voice))
                .toList();
        return able.isEmpty() ? all : able;
    }

    /** The same order for the same key, on every gateway. A replica that comes or goes moves only its own share of keys. */
    List<Replica> candidatesFor(String key) {
        return ranked(replica -> Hashing.murmur3_32_fixed()
                .hashUnencodedChars(key + replica.address())
                .asInt());
    }

    /** Those that are down come last, as they may just have started, unless a call to one might only wait. */
    private List<Replica> ranked(ToDoubleFunction<Replica> rank) {
        record Ranked(Replica replica, boolean down, boolean late, double rank) {}
        List<Replica> shuffled = new ArrayList<>(all());
        Collections.shuffle(shuffled);
        boolean anyUp = isUp();
        return shuffled.stream()
                .filter(replica -> !replica.isFrozen())
                .map(replica -> new Ranked(replica, !replica.isUp(), replica.isLate(), rank.applyAsDouble(replica)))
                .filter(each -> !(anyUp && each.down() && each.late()))
                .sorted(Comparator.comparing(Ranked::down)
                        .thenComparing(Ranked::late)
                        .thenComparingDouble(Ranked::rank))
                .map(Ranked::replica)
                .toList();
    }

    /** Asks all of them at once, and waits for the answers of those that are answering. */
    static void check(List<Replica> replicas) {
        Map<Replica, Thread> asking = new LinkedHashMap<>();
        for (Replica replica : replicas) {
            if (replica.owedFor().compareTo(PATIENCE) < 0) {
                asking.put(replica, Thread.startVirtualThread(replica::check));
            }
        }
        try {
            for (Map.Entry<Replica, Thread> each : asking.entrySet()) {
                each.getValue().join(PATIENCE.minus(each.getKey().owedFor()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Runs it now, and whenever a replica has come or gone. */
    synchronized void onChange(Runnable listener) {
        onChange = listener;
        listener.run();
    }

    private void keepLooking() {
        try {
            while (true) {
                Thread.sleep(LOOK_UP_EVERY);
                adopt(discovery.lookUp());
            }
        } catch (InterruptedException stopped) {
            // The gateway is closing.
        }
    }

    private synchronized void adopt(Set<InetSocketAddress> sockets) {
        if (closed || sockets.equals(replicas.keySet())) {
            return;
        }
        Map<InetSocketAddress, Replica> gone = new LinkedHashMap<>(replicas);
        Map<InetSocketAddress, Replica> found = new LinkedHashMap<>();
        for (InetSocketAddress socket : sockets) {
            Replica known = gone.remove(socket);
            found.put(socket, known == null ? new Replica(service.label(), socket, options) : known);
        }
        replicas = found;
        gone.values().forEach(Replica::retire);
        onChange.run();
    }

    @Override
    public synchronized void close() {
        closed = true;
        finder.interrupt();
        all().forEach(Replica::close);
    }
}
