package dev.antiphon.stage;

import org.springframework.context.ConfigurableApplicationContext;

/** A service that is ready, until it is closed. */
public final class RunningService implements AutoCloseable {
    private final ConfigurableApplicationContext context;
    private final String host;
    private final int port;

    RunningService(ConfigurableApplicationContext context, String host, int port) {
        this.context = context;
        this.host = host;
        this.port = port;
    }

    /** The port that was bound: HTTP for the gateway, gRPC for a stage. */
    public int port() {
        return port;
    }

    /** {@code host:port}. */
    public String address() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    ConfigurableApplicationContext context() {
        return context;
    }

    /** Reports not ready, takes no new work, and waits for what it has, up to its {@code drain-timeout}. Close it next. */
    public void drain() {
        try {
            bean(Drain.class).run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Gives work in progress a few seconds to finish. */
    @Override
    public void close() {
        context.close();
    }
}
