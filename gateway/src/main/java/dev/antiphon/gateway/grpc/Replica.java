package dev.antiphon.gateway.grpc;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.antiphon.v1.DescribeRequest;
import dev.antiphon.v1.StageDescription;
import dev.antiphon.v1.StageGrpc;
import dev.antiphon.v1.StageLoad;
import dev.antiphon.v1.VoiceDescription;
import io.grpc.Channel;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One address of one stage, and what it last said of itself. It has a thread of its own to ask, so none holds up another. */
public final class Replica {
    private static final Duration WHILE_UP = Duration.ofMillis(500);
    private static final Duration WHILE_DOWN = Duration.ofMillis(200);

    /** One that owes an answer for this long may be frozen, and is tried after the others. */
    private static final Duration LATE = Duration.ofMillis(500);

    private static final Duration DOWN_AFTER = Duration.ofSeconds(3);
    private static final Health STOPPING = new Health(null, "it is stopping");

    /** A replica that is down has no description, and the problem says why. */
    public record Health(@Nullable StageDescription description, String problem) {}

    /** Its latest answer, and how many of its calls were not this gateway's. */
    private record Report(StageDescription description, int foreignCalls) {}

    private final String stage;
    private final String address;
    private final ManagedChannel channel;
    private final Guard guard;
    private final HealthWatch healthWatch;
    private final Semaphore doubts = new Semaphore(0);
    private final Thread watcher;

    private volatile Health health = new Health(null, "it has not been asked yet");
    private volatile @Nullable Report report;
    /** Since when it has left a question unanswered. */
    private volatile OptionalLong owedSince = OptionalLong.empty();

    private volatile boolean fellSilent;
    private volatile boolean unreachable;

    Replica(String stage, InetSocketAddress socket, Replicas.Options options) {
        this.stage = stage;
        address = HostAndPort.fromParts(InetAddresses.toAddrString(socket.getAddress()), socket.getPort())
                .toString();
        // With TLS, its certificate must hold the name by which the socket's address was looked up.
        channel = NettyChannelBuilder.forAddress(socket, options.credentials())
                // Callbacks only post to a turn's mailbox.
                .directExecutor()
                // Fixed, so that it bounds what a stream can buffer here; left alone, it grows.
                .flowControlWindow(1 << 20)
                .maxInboundMessageSize(16 << 20)
                .disableRetry()
                .build();
        guard = new Guard(stage + " at " + address, options.maxStreams());
        healthWatch = new HealthWatch(channel, doubts::release);
        watcher = Thread.ofVirtual().name(stage + "-watch").start(this::watch);
    }

    public String address() {
        return address;
    }

    public Health health() {
        return healthWatch.isStopping() ? STOPPING : health;
    }

    public Guard guard() {
        return guard;
    }

    public boolean isUp() {
        return health().description() != null;
    }

    /** As it last reported it, but with this gateway's streams as they are now. */
    public StageLoad load() {
        Report last = report;
        StageLoad reported = last == null
                ? StageLoad.getDefaultInstance()
                : last.description().getLoad();
        int calls = guard.streams() + (last == null ? 0 : last.foreignCalls());
        return reported.toBuilder()
                .setCalls(calls)
                .setFull(reported.getFull() && calls >= reported.getCalls())
                .build();
    }

    /** How many more calls it has than at its last report. */
    int callsSinceReport() {
        return Math.max(
                0,
                load().getCalls()
                        - lastDescription()
                                .map(last -> last.getLoad().getCalls())
                                .orElse(0));
    }

    /** Even if it is down now. */
    Optional<StageDescription> lastDescription() {
        return Optional.ofNullable(report).map(Report::description);
    }

    /** None while it is down. */
    List<VoiceDescription> voices() {
        StageDescription description = health().description();
        return description == null ? List.of() : description.getVoicesList();
    }

    /** Whether a call might wait in vain, where one to a replica that has died fails at once. */
    boolean isLate() {
        return fellSilent || owedFor().compareTo(LATE) > 0;
    }

    /** Whether it has once answered, and has now stopped. */
    boolean isFrozen() {
        return report != null && unreachable && owedFor().compareTo(DOWN_AFTER) >= 0;
    }

    Duration owedFor() {
        OptionalLong since = owedSince;
        return since.isEmpty() ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - since.getAsLong());
    }

    void fellSilent() {
        fellSilent = true;
        health = new Health(null, "it fell silent during a turn");
        doubts.release();
    }

    /** For a new call, which finds a replica that has just come back. */
    Channel channel() {
        if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
            // gRPC would fail the call without connecting, for up to two minutes.
            channel.enterIdle();
        }
        return channel;
    }

    /** Asks the replica, and waits for its answer. */
    void check() {
        Channel open = channel();
        if (owedSince.isEmpty()) {
            owedSince = OptionalLong.of(System.nanoTime());
        }
        healthWatch.keepOpen();
        int ownCalls = guard.streams();
        try {
            answered(
                    StageGrpc.newBlockingStub(open)
                            .withDeadlineAfter(DOWN_AFTER)
                            .describe(DescribeRequest.getDefaultInstance()),
                    Math.max(ownCalls, guard.streams()));
        } catch (StatusRuntimeException e) {
            boolean silent = e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED;
            health = new Health(null, silent ? "it does not answer" : Statuses.describe(e.getStatus()));
            unreachable = true;
            if (silent) {
                return;
            }
        }
        owedSince = OptionalLong.empty();
        fellSilent = false;
    }

    /** It has left the list. Its streams go on to their end. */
    void retire() {
        watcher.interrupt();
        channel.shutdown();
        healthWatch.close();
    }

    void close() {
        retire();
        channel.shutdownNow();
    }

    private void answered(StageDescription description, int ownCalls) {
        if (unreachable) {
            unreachable = false;
            guard.forgive();
        }
        String problem = description.getStage().equals(stage)
                ? description.getProblem()
                : "a " + description.getStage() + " is listening there";
        report = new Report(description, Math.max(0, description.getLoad().getCalls() - ownCalls));
        health = new Health(problem.isEmpty() ? description : null, problem);
    }

    private void watch() {
        try {
            while (true) {
                check();
                if (doubts.tryAcquire((isUp() ? WHILE_UP : WHILE_DOWN).toNanos(), TimeUnit.NANOSECONDS)) {
                    doubts.drainPermits();
                }
            }
        } catch (InterruptedException retired) {
            // Nobody will ask about it again.
        }
    }
}
