package dev.antiphon.gateway.grpc;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import org.jspecify.annotations.Nullable;

/** Follows a replica's gRPC health, which tells at once that it is stopping, and by breaking that it has died. */
final class HealthWatch {
    private final Channel channel;
    private final Runnable onBroken;
    private @Nullable ClientCall<HealthCheckRequest, HealthCheckResponse> call;
    private volatile boolean stopping;

    HealthWatch(Channel channel, Runnable onBroken) {
        this.channel = channel;
        this.onBroken = onBroken;
    }

    boolean isStopping() {
        return stopping;
    }

    /** Opens the stream unless it is open. It does not wait. */
    synchronized void keepOpen() {
        if (call != null) {
            return;
        }
        var opened = channel.newCall(HealthGrpc.getWatchMethod(), CallOptions.DEFAULT);
        call = opened;
        opened.start(new Listener(), new Metadata());
        opened.sendMessage(HealthCheckRequest.getDefaultInstance());
        opened.halfClose();
        opened.request(Integer.MAX_VALUE);
    }

    synchronized void close() {
        if (call != null) {
            call.cancel("no more news is needed", null);
        }
    }

    private final class Listener extends ClientCall.Listener<HealthCheckResponse> {
        private boolean wasServing;

        @Override
        public void onMessage(HealthCheckResponse health) {
            wasServing = health.getStatus() == HealthCheckResponse.ServingStatus.SERVING;
            stopping = !wasServing;
            if (stopping) {
                // An open stream would hold up the replica's shutdown.
                close();
            }
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            synchronized (HealthWatch.this) {
                call = null;
            }
            if (status.getCode() != Status.Code.CANCELLED) {
                stopping = false;
            }
            if (wasServing) {
                onBroken.run();
            }
        }
    }
}
