package dev.antiphon.eval.bench.power;

import dev.antiphon.eval.client.Arrivals;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Samples a sensor on a thread of its own, from when it is made until it is closed. */
public final class Meter implements AutoCloseable {
    private static final long INTERVAL_MS = 100;

    private final Sensor sensor;
    private final Trace trace;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread sampler;

    public Meter(Sensor sensor) {
        this.sensor = sensor;
        trace = new Trace(sensor);
        sample();
        sampler = Thread.ofPlatform().daemon().name("power").start(this::run);
    }

    /** Stops, after one last sample. */
    public Trace finish() throws InterruptedException {
        close();
        sampler.join();
        sample();
        return trace;
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void run() {
        try {
            while (!closed.await(INTERVAL_MS, TimeUnit.MILLISECONDS)) {
                sample();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void sample() {
        try {
            double value = sensor.read();
            trace.add(Arrivals.now(), value);
        } catch (IOException e) {
            trace.failed(String.valueOf(e.getMessage()));
        }
    }
}
