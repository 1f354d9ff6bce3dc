package dev.antiphon.stage.grpc;

import com.google.protobuf.MessageLite;
import dev.antiphon.stage.flow.Audience;
import dev.antiphon.stage.handoff.HandoffException;
import dev.antiphon.stage.kafka.KafkaUnavailableException;
import dev.antiphon.stage.trace.TurnContext;
import dev.antiphon.v1.StageLoad;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each of a stage's streaming calls on a virtual thread, keeps its heartbeat going, and ends it exactly once. */
public final class Calls implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Calls.class);
    private static final Duration HEARTBEAT = Duration.ofMillis(200);

    /**
     * The life of one call. Returning completes it. To fail it, throw: a {@link StatusRuntimeException} for a chosen
     * status, or anything else, whose message the client gets. Cancelling the call interrupts the thread.
     */
    @FunctionalInterface
    public interface Handler<I extends MessageLite, O> {
        void handle(Call<I, O> call) throws Exception;
    }

    private final String stage;
    private final Admission admission;
    private final Set<Call<?, ?>> active = ConcurrentHashMap.newKeySet();
    private final Map<String, Timer> endings = new HashMap<>();
    private final ScheduledExecutorService heart;
    private volatile boolean taking = true;

    /** For a stage that has only fixed limits. */
    public Calls(String stage, MeterRegistry meters) {
        this(stage, meters, Optional.empty());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It beats until the executor stops.
    public Calls(String stage, MeterRegistry meters, Optional<Audience> audience) {
        this.stage = stage;
        admission = new Admission(stage, audience);
        Gauge.builder("antiphon.load.ratio", () -> load().getRatio()).register(meters);
        Gauge.builder("antiphon.calls.capacity", () -> load().getCapacity()).register(meters);
        Gauge.builder("antiphon.calls.waiting", () -> load().getWaiting()).register(meters);
        Gauge.builder("antiphon.calls.active", active::size).register(meters);
        for (String ending : List.of("completed", "cancelled", "refused", "failed")) {
            endings.put(ending, meters.timer("antiphon.calls", "ending", ending));
        }
        // A platform thread, so that neither the compute pool nor busy virtual threads can hold it up.
        heart = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name(stage + "-heartbeat").daemon().factory());
        heart.scheduleWithFixedDelay(
                () -> active.forEach(Call::beat), HEARTBEAT.toMillis(), HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
    }

    /**
     * Call it straight from the gRPC method, and return what it returns. A method with a single request ignores the
     * result, and its handler reads nothing.
     *
     * @param heartbeat the stream's message that holds only a heartbeat
     */
    public <I extends MessageLite, O> StreamObserver<I> serve(
            StreamObserver<O> responses, O heartbeat, Handler<I, O> handler) {
        Call<I, O> call = new Call<>(
                stage, (ServerCallStreamObserver<O>) responses, heartbeat, admission.new Ticket(Priorities.current()));
        active.add(call);
        return call.start(TurnContext.current().wrap(() -> run(call, handler)));
    }

    /** From now on every new call is refused, in a way that sends it to another replica. */
    public void stopTaking() {
        taking = false;
    }

    public boolean isTaking() {
        return taking;
    }

    public boolean isIdle() {
        return active.isEmpty();
    }

    public void cancelAll() {
        active.forEach(Call::cancel);
    }

    public StageLoad load() {
        return admission.load().setCalls(active.size()).build();
    }

    /** Calls in progress, and those that have ended, by how. */
    public Map<String, Long> counters() {
        Map<String, Long> counters = new HashMap<>();
        counters.put("calls_active", (long) active.size());
        endings.forEach((ending, timer) -> counters.put("calls_" + ending, timer.count()));
        return counters;
    }

    private <I extends MessageLite, O> void run(Call<I, O> call, Handler<I, O> handler) {
        long started = System.nanoTime();
        // Read after the call became active, so that a drain either waits for it or refuses it.
        boolean taken = taking;
        Status status = taken ? Status.OK : Status.UNAVAILABLE.withDescription("it is stopping");
        try {
            if (taken) {
                handler.handle(call);
            }
        } catch (Throwable e) {
            status = call.cancelled() ? Status.CANCELLED : statusOf(e);
        }
        String ending = switch (status.getCode()) {
            case OK -> call.cancelled() ? "cancelled" : "completed";
            case CANCELLED -> "cancelled";
            case RESOURCE_EXHAUSTED, INVALID_ARGUMENT -> "refused";
            default -> taken ? "failed" : "refused";
        };
        Objects.requireNonNull(endings.get(ending)).record(System.nanoTime() - started, TimeUnit.NANOSECONDS);
        active.remove(call);
        Unavailable why = taken ? Unavailable.UNABLE : Unavailable.DRAINING;
        call.end(status, status.getCode() == Status.Code.UNAVAILABLE ? why.trailers() : new Metadata());
    }

    private Status statusOf(Throwable failure) {
        Throwable cause = failure.getCause();
        if ((failure instanceof ExecutionException || failure instanceof CompletionException) && cause != null) {
            return statusOf(cause);
        }
        return switch (failure) {
            case StatusRuntimeException e -> e.getStatus();
            case KafkaUnavailableException e -> Status.UNAVAILABLE.withDescription(e.getMessage());
            case HandoffException e -> Status.DATA_LOSS.withDescription(e.getMessage());
            case TimeoutException e -> Status.DEADLINE_EXCEEDED.withDescription(e.getMessage());
            case CancellationException _, InterruptedException _ ->
                Status.UNAVAILABLE.withDescription("it is stopping");
            default -> {
                LOG.error("A call to the {} failed", stage, failure);
                String message = failure.getMessage();
                yield Status.INTERNAL.withDescription(message == null ? failure.toString() : message);
            }
        };
    }

    /** Cancels what is still running and waits for it, so that the models can be closed next. */
    @Override
    public void close() {
        heart.shutdownNow();
        cancelAll();
        try {
            for (Call<?, ?> call : active) {
                call.awaitEnd(Duration.ofSeconds(2));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
