package dev.antiphon.asr;

import dev.antiphon.asr.scoring.PartitionLedger;
import dev.antiphon.asr.scoring.PendingTurn;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.kafka.Publisher;
import dev.antiphon.stage.kafka.Topic;
import dev.antiphon.stage.trace.Tracing;
import dev.antiphon.v1.ScoredTurn;
import dev.antiphon.v1.SpokenTurn;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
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
    private final DeadLetters deadLetters;
    private final ScoreMetrics metrics;
    private final Tracing tracing;
    private final Thread thread;
    private volatile boolean closed;

    ScoringLoop(Kafka kafka, Scorer scorer, Duration partTimeout, ScoreMetrics metrics, Tracing tracing) {
        this.tracing = tracing;
        this.metrics = metrics;
        this.kafka = kafka;
        this.scorer = scorer;
        limits = new PartitionLedger.Limits(partTimeout, MAX_RECORDS_BETWEEN_PARTS, MAX_INCOMPLETE_BYTES);
        scores = kafka.publisher(Topic.SCORED_TURNS);
        deadLetters = new DeadLetters(kafka);
        thread = Thread.ofPlatform().name("scorer").daemon().start(this::run);
    }

    private void run() {
        try {
            while (!closed && kafka.publishesAudio()) {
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
        try (SpokenTurns turns = new SpokenTurns(kafka, limits, deadLetters, metrics)) {
            while (!closed) {
                SpokenTurns.Ready ready = turns.next();
                reportWhileInGroup(ready.turn(), turns);
                ready.ledger().reported(ready.turn());
            }
        } catch (GroupAuthorizationException | InvalidSessionTimeoutException e) {
            kafka.groupRefused(e);
        } catch (ExecutionException | RuntimeException e) {
            if (!closed) {
                metrics.restarted();
                LOG.warn("The scorer starts again from its last commit: {}", e.toString());
            }
        }
    }

    /** A busy pool may stretch a score to minutes, so it runs beside the thread that polls. */
    private void reportWhileInGroup(PendingTurn<SpokenTurn> turn, SpokenTurns turns)
            throws InterruptedException, ExecutionException {
        FutureTask<ScoredTurn> report = new FutureTask<>(() -> {
            try (ScoreSpan span = new ScoreSpan(tracing, turn)) {
                ScoredTurn event = scorer.score(turn);
                report(event);
                span.reported(event);
                return event;
            }
        });
        Thread worker = Thread.ofVirtual().name("score").start(report);
        try {
            while (!worker.join(PAUSE)) {
                turns.stayInGroup();
            }
        } finally {
            stop(worker);
        }
        report.get();
    }

    private void report(ScoredTurn event) throws InterruptedException {
        if (!publish(event) && !publish(event.toBuilder().clearAlignment().build())) {
            LOG.warn("The score is too large for Kafka, even without its alignment");
            metrics.count(ScoreMetrics.Fate.UNPUBLISHED, 1);
            return;
        }
        if (!event.getUnscoredReason().isEmpty()) {
            LOG.warn("The turn is unscored: {}", event.getUnscoredReason());
        }
        metrics.published(event);
    }

    /** Tries until Kafka has the event. False if it never will. */
    private boolean publish(ScoredTurn event) throws InterruptedException {
        while (true) {
            try {
                scores.publish(event.getTurnId(), event).get();
                return true;
            } catch (ExecutionException e) {
                if (Publisher.wasTooLarge(e)) {
                    return false;
                }
                LOG.warn("The score will be sent again: {}", e.getMessage());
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
        deadLetters.close();
    }
}
