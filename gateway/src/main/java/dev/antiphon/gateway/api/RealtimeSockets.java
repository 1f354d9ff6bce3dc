package dev.antiphon.gateway.api;

import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.gateway.listening.VoiceDetectors;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Turns;
import jakarta.websocket.CloseReason.CloseCodes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.springframework.context.SmartLifecycle;
import org.springframework.http.HttpStatus;

/** The open conversations: admits no more than the limit, and closes them all when the gateway stops. */
final class RealtimeSockets implements SmartLifecycle {
    private static final Duration GOODBYE = Duration.ofSeconds(2);

    final RealtimeSettings settings;
    final RealtimeMetrics metrics;
    final Turns turns;
    final GrpcStages stages;
    final VoiceDetectors detectors;
    final Sights sights;
    final MemoryFilter memory;
    /** In characters, for all the long messages that are arriving. */
    final Semaphore messageRoom = new Semaphore(3 * MessageBuffer.MAX_LENGTH);

    /** Each with what to run once it has closed. */
    private final Map<RealtimeSocket, Runnable> open = new HashMap<>();

    private boolean admitting = true;
    private boolean stopped;

    RealtimeSockets(
            RealtimeSettings settings,
            RealtimeMetrics metrics,
            Turns turns,
            GrpcStages stages,
            VoiceDetectors detectors,
            Sights sights,
            MemoryFilter memory) {
        this.settings = settings;
        this.metrics = metrics;
        this.turns = turns;
        this.stages = stages;
        this.detectors = detectors;
        this.sights = sights;
        this.memory = memory;
    }

    synchronized RealtimeSocket admit(SessionDocument session, Origin origin, Runnable onClosed) {
        if (stopped || !admitting) {
            throw DrainFilter.refusal();
        }
        if (open.size() >= settings.maxConversations()) {
            metrics.refused.increment();
            throw new ApiException(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "at_capacity",
                    null,
                    "the server has all the " + settings.maxConversations()
                            + " conversations that it takes; try again shortly");
        }
        if (session.session().reply() != null && stages.isFull()) {
            metrics.refused.increment();
            throw new ApiException(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "at_capacity",
                    null,
                    "the server has no room for another conversation; try again shortly");
        }
        RealtimeSocket socket = new RealtimeSocket(this, session, origin);
        open.put(socket, onClosed);
        metrics.active.set(open.size());
        socket.start();
        return socket;
    }

    synchronized void remove(RealtimeSocket socket) {
        Optional.ofNullable(open.remove(socket)).ifPresent(Runnable::run);
        metrics.active.set(open.size());
    }

    synchronized void stopAdmitting() {
        admitting = false;
    }

    synchronized List<RealtimeSocket> all() {
        return List.copyOf(open.keySet());
    }

    @Override
    public synchronized void start() {
        stopped = false;
    }

    /** Its phase comes before Tomcat's. */
    @Override
    public void stop() {
        List<RealtimeSocket> closing;
        synchronized (this) {
            stopped = true;
            closing = List.copyOf(open.keySet());
        }
        closing.forEach(socket -> socket.close(CloseCodes.SERVICE_RESTART, "the server is stopping"));
        long deadline = System.nanoTime() + GOODBYE.toNanos();
        try {
            for (RealtimeSocket socket : closing) {
                socket.awaitClosed(Duration.ofNanos(deadline - System.nanoTime()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public synchronized boolean isRunning() {
        return !stopped;
    }
}
