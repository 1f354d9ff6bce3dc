package dev.antiphon.stage;

import java.time.Duration;
import java.util.Collection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;

/** The time between SIGTERM and a service's stop, in which it is not ready and finishes what it has. */
final class Drain {
    private static final Logger LOG = LoggerFactory.getLogger(Drain.class);
    private static final Duration DEFAULT_LIMIT = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(50);

    /** For the news to reach the gateways, and the last messages to leave. */
    private static final Duration LINGER = Duration.ofMillis(200);

    private final Service service;
    private final ApplicationContext context;
    private final Duration limit;

    Drain(Service service, ApplicationContext context) {
        this.service = service;
        this.context = context;
        String setting = service.prefix() + ".drain-timeout";
        limit = Binder.get(context.getEnvironment())
                .bind(setting, Duration.class)
                .orElseGet(() -> DEFAULT_LIMIT);
        if (limit.isNegative()) {
            throw new IllegalArgumentException(setting + " may not be negative");
        }
    }

    void run() throws InterruptedException {
        long began = System.nanoTime();
        AvailabilityChangeEvent.publish(context, ReadinessState.REFUSING_TRAFFIC);
        Collection<Drainable> parts = context.getBeansOfType(Drainable.class).values();
        parts.forEach(part -> part.beginDrain(limit));
        if (!areDrained(parts)) {
            LOG.info(
                    "The {} finishes its work, for up to {} s. A second signal stops it at once",
                    service.label(),
                    limit.toSeconds());
        }
        while (!areDrained(parts)) {
            if (Duration.ofNanos(System.nanoTime() - began).compareTo(limit) >= 0) {
                LOG.warn("The {} has reached its drain-timeout, and cuts off what is left", service.label());
                return;
            }
            Thread.sleep(POLL);
        }
        Thread.sleep(LINGER);
    }

    /** Asks every one, since asking may move it along. */
    private static boolean areDrained(Collection<Drainable> parts) {
        boolean all = true;
        for (Drainable part : parts) {
            all &= part.isDrained();
        }
        return all;
    }
}
