package dev.antiphon.gateway.grpc;

import dev.antiphon.stage.flow.Priority;
import dev.antiphon.stage.grpc.Unavailable;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import io.grpc.Metadata;
import io.grpc.Status;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One replica's circuit breaker and bulkhead. Safe to share between threads. */
public final class Guard {
    private static final Logger LOG = LoggerFactory.getLogger(Guard.class);
    private static final CircuitBreakerConfig BREAKER = CircuitBreakerConfig.custom()
            .slidingWindow(10, 5, CircuitBreakerConfig.SlidingWindowType.COUNT_BASED)
            .failureRateThreshold(50)
            .waitDurationInOpenState(Duration.ofSeconds(2))
            .permittedNumberOfCallsInHalfOpenState(1)
            .build();

    private final CircuitBreaker breaker;
    private final Bulkhead bulkhead;
    private final AtomicLong faults = new AtomicLong();
    private final AtomicLong refusals = new AtomicLong();

    /** @param name as in "talker at 10.0.0.7:50052" */
    Guard(String name, int maxStreams) {
        breaker = CircuitBreaker.of(name, BREAKER);
        bulkhead = Bulkhead.of(
                name, BulkheadConfig.custom().maxConcurrentCalls(maxStreams).build());
        breaker.getEventPublisher().onStateTransition(event -> {
            if (event.getStateTransition() == CircuitBreaker.StateTransition.CLOSED_TO_OPEN) {
                LOG.warn("The {} keeps failing, so its breaker opens", name);
            }
        });
    }

    /** {@code closed}, {@code open} or {@code half_open}. */
    public String breaker() {
        return breaker.getState().name().toLowerCase(Locale.ROOT);
    }

    /** This gateway's. */
    public int streams() {
        return maxStreams() - bulkhead.getMetrics().getAvailableConcurrentCalls();
    }

    public int maxStreams() {
        return bulkhead.getMetrics().getMaxAllowedConcurrentCalls();
    }

    public long faults() {
        return faults.get();
    }

    /** How often the replica or its bulkhead was full. */
    public long refusals() {
        return refusals.get();
    }

    /** Empty if the bulkhead is full. Its last eighth is for calls in progress. */
    Optional<Pass> enter(Priority priority) {
        int kept = priority == Priority.NEW ? maxStreams() / 8 : 0;
        if (streams() + kept >= maxStreams() || !bulkhead.tryAcquirePermission()) {
            refusals.incrementAndGet();
            return Optional.empty();
        }
        return Optional.of(new Pass(breaker.tryAcquirePermission()));
    }

    /** The replica has come back, perhaps as a new process. */
    void forgive() {
        breaker.reset();
    }

    /** A stage's own UNAVAILABLE means that it is stopping or that Kafka is down, and neither is a replica's fault. */
    private static boolean isFault(Status status, Metadata trailers) {
        return switch (status.getCode()) {
            case INTERNAL, UNKNOWN, UNIMPLEMENTED -> true;
            case UNAVAILABLE -> Unavailable.of(trailers).isEmpty();
            default -> false;
        };
    }

    /** One stream's place in the bulkhead, until it is {@link #closed} once. */
    final class Pass {
        /** False if the breaker is open. The stream may still be opened, but the breaker does not hear of it. */
        final boolean permitted;

        private final AtomicBoolean unjudged;

        private Pass(boolean permitted) {
            this.permitted = permitted;
            unjudged = new AtomicBoolean(permitted);
        }

        /** A trial is over with the first answer, since a stream can last for minutes. */
        void answered() {
            if (breaker.getState() == CircuitBreaker.State.HALF_OPEN) {
                succeeded();
            }
        }

        void failed(Status status) {
            faults.incrementAndGet();
            if (unjudged.getAndSet(false)) {
                breaker.onError(0, TimeUnit.NANOSECONDS, status.asRuntimeException());
            }
        }

        void closed(Status status, Metadata trailers) {
            if (status.isOk()) {
                succeeded();
            } else if (isFault(status, trailers)) {
                failed(status);
            } else if (unjudged.getAndSet(false)) {
                breaker.releasePermission();
            }
            if (status.getCode() == Status.Code.RESOURCE_EXHAUSTED) {
                refusals.incrementAndGet();
            }
            bulkhead.onComplete();
        }

        private void succeeded() {
            if (unjudged.getAndSet(false)) {
                breaker.onSuccess(0, TimeUnit.NANOSECONDS);
            }
        }
    }
}
