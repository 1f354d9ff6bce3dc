package dev.antiphon.stage.kafka;

import dev.antiphon.v1.Attempt;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** The writing end of the handoff, for the thinker and the gateway. */
public final class Handoffs implements AutoCloseable {
    private final Kafka kafka;
    private final Publisher publisher;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("handoff-timer").daemon().factory());

    public Handoffs(Kafka kafka) {
        this.kafka = kafka;
        publisher = kafka.publisher(Topic.HANDOFF);
    }

    /** Starts writing to the lane that the attempt's talker named. */
    public HandoffWriter open(Attempt attempt, int lane) {
        return new HandoffWriter(kafka, attempt, record -> publisher.publish(lane, attempt.getTurnId(), record), timer);
    }

    @Override
    public void close() {
        timer.shutdownNow();
        publisher.close();
    }
}
