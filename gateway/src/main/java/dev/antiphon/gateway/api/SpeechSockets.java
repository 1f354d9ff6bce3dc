package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Stages;
import dev.antiphon.gateway.turn.Turns;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.websocket.CloseReason.CloseCodes;
import jakarta.websocket.DeploymentException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** The open speech sockets: admits no more than the limit, and closes them all when the gateway stops. */
@Controller
final class SpeechSockets implements SmartLifecycle {
    static final String PATH = "/v1/audio/speech/stream";

    private static final Duration GOODBYE = Duration.ofSeconds(2);

    private final SocketGate gate;
    private final Turns turns;
    private final Stages stages;
    private final MemoryFilter memory;
    private final int limit;
    private final Set<SpeechSocket> open = new HashSet<>();
    private boolean admitting = true;
    private boolean stopped;

    SpeechSockets(SocketGate gate, Turns turns, Stages stages, MemoryFilter memory, Environment settings) {
        this.gate = gate;
        this.turns = turns;
        this.stages = stages;
        this.memory = memory;
        limit = Binder.get(settings)
                .bind("antiphon.gateway.max-speech-sockets", Integer.class)
                .orElse(64);
        if (limit < 0) {
            throw new IllegalArgumentException("max-speech-sockets may not be negative");
        }
    }

    @GetMapping(PATH)
    void connect(HttpServletRequest request, HttpServletResponse response) throws IOException, DeploymentException {
        gate.check(request, response);
        if (request.getQueryString() != null && !request.getQueryString().isEmpty()) {
            throw new ApiException(
                    HttpStatus.BAD_REQUEST,
                    "unsupported_parameter",
                    null,
                    "this socket takes no query; send speech.configure");
        }
        SpeechSocket socket = SocketGate.counted(request, onClosed -> admit(Scoring.origin(request, ""), onClosed));
        SocketGate.upgrade(request, response, SocketGate.endpoint(socket, PATH, "speech"), socket::abandon);
    }

    private synchronized SpeechSocket admit(Origin origin, Runnable onClosed) {
        if (stopped || !admitting) {
            throw DrainFilter.refusal();
        }
        if (open.size() >= limit) {
            throw new ApiException(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "at_capacity",
                    null,
                    "the server has all the " + limit + " speech sockets that it takes; try again shortly");
        }
        SpeechSocket socket = new SpeechSocket(origin, turns, stages::voices, memory.openShare());
        open.add(socket);
        socket.start(() -> {
            onClosed.run();
            remove(socket);
        });
        return socket;
    }

    private synchronized void remove(SpeechSocket socket) {
        open.remove(socket);
        notifyAll();
    }

    synchronized void stopAdmitting() {
        admitting = false;
    }

    synchronized List<SpeechSocket> all() {
        return List.copyOf(open);
    }

    @Override
    public synchronized void start() {
        stopped = false;
    }

    /** Its phase comes before Tomcat's. */
    @Override
    public synchronized void stop() {
        stopped = true;
        open.forEach(socket -> socket.close(CloseCodes.SERVICE_RESTART, "the server is stopping"));
        long deadline = System.nanoTime() + GOODBYE.toNanos();
        try {
            while (!open.isEmpty() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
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
