package dev.antiphon.stage.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps asking Kafka for a service's topics. Its answers are the view of readiness. */
final class TopicWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Kafka.class);
    private static final Duration PERIOD = Duration.ofMillis(400);
    private static final Duration TICK = Duration.ofMillis(100);

    /** Silence is counted in ticks of this thread, so that a pause of this process is not taken for Kafka's. */
    private static final int SILENT_TICKS = 14;

    /** Each refused login or permission is a line in the broker's own log. */
    private static final Duration PERIOD_WHILE_REFUSED = Duration.ofSeconds(1);

    /** Kafka may rightly start a little later than a service. */
    private static final Duration QUIET_START = Duration.ofSeconds(30);

    private final String service;
    private final String who;
    private final KafkaSettings settings;
    private final TopicCheck check;
    private final Thread thread;
    private final long started = System.nanoTime();

    /** Null while Kafka is not ready. */
    private volatile @Nullable Map<Topic, Uuid> ids;

    private volatile @Nullable Problem problem;
    private boolean everReady;

    /** With no needs it is ready, and never connects. */
    TopicWatch(String service, KafkaSettings settings, List<Need> needs) {
        this.service = service;
        this.settings = settings;
        who = "the " + service;
        check = new TopicCheck(who, settings, needs, this::await);
        ids = needs.isEmpty() ? Map.of() : null;
        thread = Thread.ofPlatform().name(service + "-kafka-watch").daemon().start(this::run);
    }

    boolean isReady() {
        return ids != null;
    }

    Optional<Uuid> id(Topic topic) {
        return Optional.ofNullable(ids).map(known -> known.get(topic));
    }

    Optional<Problem> problem() {
        return Optional.ofNullable(problem);
    }

    synchronized boolean awaitReady(Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (ids == null && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return ids != null;
    }

    private void run() {
        try {
            while (!check.needs().isEmpty()) {
                Problem failure = watchUntilFailure();
                lost(failure);
                Thread.sleep(failure.needsOperator() ? PERIOD_WHILE_REFUSED : PERIOD);
            }
        } catch (InterruptedException closed) {
            ids = null;
        }
    }

    private Problem watchUntilFailure() throws InterruptedException {
        Optional<Problem> mismatch = TlsProbe.mismatch(who, settings.clients());
        if (mismatch.isPresent()) {
            return mismatch.get();
        }
        try {
            Admin admin = Admin.create(settings.clients().admin(service + "-admin"));
            try {
                while (true) {
                    Thread.sleep(note(check.run(admin)));
                }
            } finally {
                admin.close(Duration.ZERO);
            }
        } catch (ExecutionException | RuntimeException e) {
            return Problem.of(who, e, settings.properties());
        }
    }

    /** Returns the time until the next check. */
    private Duration note(TopicCheck.Finding finding) {
        if (!finding.problems().isEmpty()) {
            lost(Problem.all(finding.problems()));
            return PERIOD_WHILE_REFUSED;
        }
        if (finding.ids().size() < check.needs().size()) {
            ids = null;
            return TICK;
        }
        found(finding.ids());
        return PERIOD;
    }

    /** The client's own timeout ends the wait. */
    private <T> T await(Future<T> answer) throws InterruptedException, ExecutionException {
        for (int ticks = 1; ; ticks++) {
            try {
                return answer.get(TICK.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                // A slow refusal is the same refusal, so it does not replace the known one.
                if (ticks == SILENT_TICKS && problem == null) {
                    lost(Problem.unreachable(who, "it does not answer"));
                }
                if (ticks == SILENT_TICKS) {
                    ids = null;
                }
            }
        }
    }

    private synchronized void found(Map<Topic, Uuid> now) {
        if (problem != null) {
            LOG.info("The {} has reached Kafka at {}", service, settings.address());
        }
        problem = null;
        everReady = true;
        ids = now;
        notifyAll();
    }

    private synchronized void lost(Problem now) {
        Problem before = problem;
        if (now.needsOperator() || everReady || before != null || System.nanoTime() - started > QUIET_START.toNanos()) {
            if (before == null || !before.summary().equals(now.summary())) {
                LOG.warn("Waiting for Kafka at {}: {}", settings.address(), now);
            }
            problem = now;
        }
        ids = null;
    }

    @Override
    public void close() {
        Threads.stop(thread, Duration.ZERO);
    }
}
