package dev.antiphon.asr;

import dev.antiphon.asr.scoring.PartitionLedger;
import dev.antiphon.asr.scoring.PendingTurn;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.kafka.Publisher;
import dev.antiphon.stage.kafka.Topic;
import dev.antiphon.v1.ScoredTurn;
import dev.antiphon.v1.SpokenTurn;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports on every spoken turn at least once: a turn's offsets are committed only after Kafka has its event. */
final class ScoringLoop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ScoringLoop.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);
    private static final int MAX_RECORDS_BETWEEN_PARTS = 1_000;
    /** For each partition: about 11 minutes at 24 kHz. */
    private static final int MAX_INCOMPLETE_BYTES = 32 << 20;

    @FunctionalInterface
    interface Scorer {
        ScoredTurn score(PendingTurn<SpokenTurn> turn) throws InterruptedException;
    }

    private final Kafka kafka;
    private final Scorer scorer;
    private final PartitionLedger.Limits limits;
    private final Publisher scores;
    private final AtomicLong scored = new AtomicLong();
    private final AtomicLong unscored = new AtomicLong();
    private final AtomicLong unreadable = new AtomicLong();
    private final Thread thread;
    private volatile boolean closed;

    ScoringLoop(Kafka kafka, Scorer scorer, Duration partTimeout) {
        this.kafka = kafka;
        this.scorer = scorer;
        limits = new PartitionLedger.Limits(partTimeout, MAX_RECORDS_BETWEEN_PARTS, MAX_INCOMPLETE_BYTES);
        scores = kafka.publisher(Topic.SCORED_TURNS);
        thread = Thread.ofPlatform().name("scorer").daemon().start(this::run);
    }

    Map<String, Long> counters() {
        return Map.of(
                "turns_scored", scored.get(), "turns_unscored", unscored.get(), "records_unreadable", unreadable.get());
    }

    private void run() {
        try {
            while (!closed) {
                if (kafka.awaitReady(PAUSE)) {
                    scoreUntilFailure();
                    Thread.sleep(PAUSE);
                }
            }
        } catch (InterruptedException e) {
            LOG.debug("The scorer has stopped", e);
        }
    }

    private void scoreUntilFailure() throws InterruptedException {
        try (SpokenTurns turns = new SpokenTurns(kafka, limits, unreadable::incrementAndGet)) {
            while (!closed) {
                SpokenTurns.Ready ready = turns.next();
                reportWhileInGroup(ready.turn(), turns);
                ready.ledger().reported(ready.turn());
            }
        } catch (ExecutionException | RuntimeException e) {
            if (!closed) {
                LOG.warn("The scorer starts again from its last commit: {}", e.toString());
            }
        }
    }

    /** A busy pool may stretch a score to minutes, so it runs beside the thread that polls. */
    private void reportWhileInGroup(PendingTurn<SpokenTurn> turn, SpokenTurns turns)
            throws InterruptedException, ExecutionException {
        FutureTask<ScoredTurn> report = new FutureTask<>(() -> publish(scorer.score(turn)));
        Thread worker = Thread.ofVirtual().name("score").start(report);
        try {
            while (!worker.join(PAUSE)) {
                turns.stayInGroup();
            }
        } finally {
            stop(worker);
        }
        ScoredTurn event = report.get();
        if (event.getUnscoredReason().isEmpty()) {
            scored.incrementAndGet();
        } else {
            LOG.warn("The turn {} is unscored: {}", event.getTurnId(), event.getUnscoredReason());
            unscored.incrementAndGet();
        }
    }

    private ScoredTurn publish(ScoredTurn event) throws InterruptedException {
        while (true) {
            try {
                scores.publish(event.getTurnId(), event).get();
                return event;
            } catch (ExecutionException e) {
                LOG.warn("The score of the turn {} will be sent again: {}", event.getTurnId(), e.getMessage());
                Thread.sleep(PAUSE);
            }
        }
    }

    /** Waits even when the caller is interrupted, since the model is closed next. */
    private static void stop(Thread running) {
        boolean interrupted = Thread.interrupted();
        running.interrupt();
        try {
            running.join(STOP_PATIENCE);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed = true;
        stop(thread);
        scores.close();
    }
}
