package dev.antiphon.gateway.grpc;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.antiphon.v1.DescribeRequest;
import dev.antiphon.v1.StageDescription;
import dev.antiphon.v1.StageGrpc;
import dev.antiphon.v1.VoiceDescription;
import io.grpc.ChannelCredentials;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One address of one stage, and what it last said of itself. */
public final class Replica {
    /** A replica that is down has no description, and the problem says why. */
    public record Health(@Nullable StageDescription description, String problem) {}

    private final String stage;
    private final String address;
    final ManagedChannel channel;
    final AtomicInteger streams = new AtomicInteger();
    private volatile Health health = new Health(null, "it has not been asked yet");

    Replica(String stage, InetSocketAddress socket, ChannelCredentials credentials) {
        this.stage = stage;
        address = HostAndPort.fromParts(InetAddresses.toAddrString(socket.getAddress()), socket.getPort())
                .toString();
        // With TLS, its certificate must hold the name by which the socket's address was looked up.
        channel = NettyChannelBuilder.forAddress(socket, credentials)
                // Callbacks only post to a turn's mailbox.
                .directExecutor()
                // Fixed, so that it bounds what a stream can buffer here; left alone, it grows.
                .flowControlWindow(1 << 20)
                .maxInboundMessageSize(16 << 20)
                .disableRetry()
                .build();
    }

    public String address() {
        return address;
    }

    public Health health() {
        return health;
    }

    /** None while it is down. */
    List<VoiceDescription> voices() {
        StageDescription description = health.description();
        return description == null ? List.of() : description.getVoicesList();
    }

    boolean isUp() {
        return health.description() != null;
    }

    void fellSilent() {
        health = new Health(null, "it fell silent during a turn");
    }

    /** Asks the replica, and waits for its answer. */
    void check() {
        if (channel.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
            // gRPC would wait up to two minutes before trying a replica that has come back.
            channel.resetConnectBackoff();
        }
        try {
            StageDescription description = StageGrpc.newBlockingStub(channel)
                    .withDeadlineAfter(3, TimeUnit.SECONDS)
                    .describe(DescribeRequest.getDefaultInstance());
            String problem = description.getStage().equals(stage)
                    ? description.getProblem()
                    : "a " + description.getStage() + " is listening there";
            health = new Health(problem.isEmpty() ? description : null, problem);
        } catch (StatusRuntimeException e) {
            health = new Health(null, Statuses.describe(e.getStatus()));
        }
    }
}
