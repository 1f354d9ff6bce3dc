package dev.antiphon.stage.kafka;

import dev.antiphon.stage.handoff.Slicer;
import dev.antiphon.stage.trace.Span;
import dev.antiphon.stage.trace.TurnContext;
import dev.antiphon.v1.Attempt;
import dev.antiphon.v1.Handoff;
import dev.antiphon.v1.TextSlice;
import dev.antiphon.v1.TurnEnd;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Hands one attempt's text to its talker. No method waits, so any thread may call them. */
@SuppressWarnings("FutureReturnValueIgnored") // Every outcome reaches the one future that end() returns.
public final class HandoffWriter implements AutoCloseable {
    private static final Duration GLANCE = Duration.ofMillis(100);

    private final Kafka kafka;
    private final Attempt attempt;
    private final Function<Handoff, CompletableFuture<Void>> publish;
    private final ScheduledExecutorService timer;
    private final Slicer slicer = new Slicer(System::nanoTime, new Records());
    private final CompletableFuture<Void> delivered = new CompletableFuture<>();
    private final TurnContext sending = TurnContext.current().start("send handoff", Span.Kind.PRODUCER);
    private boolean tickScheduled;
    private boolean abandoned;
    private boolean begun;

    HandoffWriter(
            Kafka kafka,
            Attempt attempt,
            Function<Handoff, CompletableFuture<Void>> publish,
            ScheduledExecutorService timer) {
        this.kafka = kafka;
        this.attempt = attempt;
        this.publish = record -> {
            try (var _ = sending.enter()) {
                return publish.apply(record);
            }
        };
        this.timer = timer;
        delivered.whenComplete((_, failure) -> TraceHeaders.sent(sending, failure));
    }

    /**
     * Adds to the turn's text.
     *
     * @param text whole code points
     * @throws KafkaUnavailableException if an earlier slice was not published, which fails the turn
     */
    public synchronized void append(String text) {
        if (delivered.isCompletedExceptionally() && delivered.exceptionNow() instanceof RuntimeException failure) {
            throw failure;
        }
        if (!abandoned) {
            slicer.append(text);
            scheduleTick();
        }
    }

    /**
     * Hands over the rest and the {@code TurnEnd}.
     *
     * @return completes once Kafka has it all, or in bounded time with a {@link KafkaUnavailableException}
     */
    public synchronized CompletableFuture<Void> end() {
        if (abandoned) {
            throw new IllegalStateException("the handoff is closed");
        }
        slicer.end();
        return delivered;
    }

    /** Without {@link #end} before it, this abandons the attempt: text that still waits is never handed over. */
    @Override
    public synchronized void close() {
        abandoned = true;
        TraceHeaders.sent(sending, null);
    }

    private void scheduleTick() {
        if (!tickScheduled) {
            slicer.nanosUntilDue().ifPresent(delay -> {
                tickScheduled = true;
                timer.schedule(this::tick, delay, TimeUnit.NANOSECONDS);
            });
        }
    }

    private synchronized void tick() {
        tickScheduled = false;
        if (!abandoned) {
            slicer.tick();
            scheduleTick();
        }
    }

    /** A turn with no word across yet is refused quickly. One that is being spoken waits out a short outage. */
    private void watchFirst(CompletableFuture<Void> stored, Duration waited) {
        if (stored.isDone()) {
            return;
        }
        if (kafka.isHopeless(waited)) {
            delivered.completeExceptionally(kafka.unavailable());
        } else {
            timer.schedule(() -> watchFirst(stored, waited.plus(GLANCE)), GLANCE.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private final class Records implements Slicer.Sink {
        @Override
        public void slice(int offset, String text) {
            send(Handoff.newBuilder()
                    .setSlice(TextSlice.newBuilder().setOffset(offset).setText(text)));
        }

        @Override
        public void end(int length, boolean sentenceFinished) {
            send(Handoff.newBuilder()
                    .setEnd(TurnEnd.newBuilder().setLength(length).setSentenceFinished(sentenceFinished)));
        }

        /** A partition's records complete in order, so the end is the last to do so. */
        private void send(Handoff.Builder record) {
            CompletableFuture<Void> stored = publish.apply(record.setFormatVersion(RecordFormat.VERSION)
                    .setAttempt(attempt)
                    .build());
            if (!begun) {
                begun = true;
                watchFirst(stored, Duration.ZERO);
            }
            stored.whenComplete((_, failure) -> {
                if (failure != null) {
                    delivered.completeExceptionally(failure);
                } else if (record.hasEnd()) {
                    delivered.complete(null);
                }
            });
        }
    }
}
