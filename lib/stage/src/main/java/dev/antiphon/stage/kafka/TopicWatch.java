package dev.antiphon.stage.kafka;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps asking Kafka for the topics and creates those that are missing. Its answers are the view of readiness. */
final class TopicWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Kafka.class);
    private static final Duration PERIOD = Duration.ofMillis(500);
    private static final Duration TICK = Duration.ofMillis(100);

    /** Silence is counted in ticks of this thread, so that a pause of this process is not taken for Kafka's. */
    private static final int SILENT_TICKS = 14;

    /** Kafka may rightly start a little later than a service. */
    private static final Duration QUIET_START = Duration.ofSeconds(30);

    private final String service;
    private final String address;
    private final String prefix;
    private final Map<String, Object> settings;
    private final Thread thread;
    private final long started = System.nanoTime();
    private volatile @Nullable Uuid handoffId;
    private boolean complained;

    TopicWatch(String service, String address, String prefix, Map<String, Object> settings) {
        this.service = service;
        this.address = address;
        this.prefix = prefix;
        this.settings = settings;
        settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000);
        settings.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 10_000);
        thread = Thread.ofPlatform().name(service + "-kafka-watch").daemon().start(this::run);
    }

    Optional<Uuid> handoffId() {
        return Optional.ofNullable(handoffId);
    }

    synchronized boolean awaitReady(Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (handoffId == null && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        return handoffId != null;
    }

    private void run() {
        try {
            while (true) {
                try {
                    watchUntilFailure();
                } catch (ExecutionException | KafkaException e) {
                    lost(Objects.requireNonNullElse(e.getCause(), e).getMessage());
                }
                Thread.sleep(PERIOD);
            }
        } catch (InterruptedException closed) {
            handoffId = null;
        }
    }

    private void watchUntilFailure() throws InterruptedException, ExecutionException {
        Admin admin = Admin.create(settings);
        try {
            while (true) {
                Thread.sleep(check(admin) ? PERIOD : TICK);
            }
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private boolean check(Admin admin) throws InterruptedException, ExecutionException {
        List<String> names = Arrays.stream(Topic.values())
                .map(topic -> topic.nameUnder(prefix))
                .toList();
        try {
            Map<String, TopicDescription> topics =
                    await(admin.describeTopics(names).allTopicNames());
            found(Objects.requireNonNull(topics.get(Topic.HANDOFF.nameUnder(prefix)))
                    .topicId());
            return true;
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw e;
            }
            handoffId = null;
            create(admin);
            return false;
        }
    }

    private void create(Admin admin) throws InterruptedException, ExecutionException {
        List<NewTopic> topics = Arrays.stream(Topic.values())
                .map(topic -> topic.definition(prefix))
                .toList();
        for (Future<Void> creation : admin.createTopics(topics).values().values()) {
            try {
                await(creation);
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
    }

    /** The client's own timeout ends the wait. */
    private <T> T await(Future<T> answer) throws InterruptedException, ExecutionException {
        for (int ticks = 1; ; ticks++) {
            try {
                return answer.get(TICK.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                if (ticks == SILENT_TICKS) {
                    lost("it does not answer");
                }
            }
        }
    }

    private synchronized void found(Uuid id) {
        if (complained) {
            LOG.info("The {} has reached Kafka at {}", service, address);
            complained = false;
        }
        handoffId = id;
        notifyAll();
    }

    private synchronized void lost(@Nullable String reason) {
        if (!complained && (handoffId != null || System.nanoTime() - started > QUIET_START.toNanos())) {
            LOG.warn("The {} is waiting for Kafka at {}: {}", service, address, reason);
            complained = true;
        }
        handoffId = null;
    }

    @Override
    public void close() {
        Threads.stop(thread, Duration.ZERO);
    }
}
