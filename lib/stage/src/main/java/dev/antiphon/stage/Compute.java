package dev.antiphon.stage;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;

/** The one compute pool and device of a process, which all its stages share. */
public record Compute(ComputePool pool, Device device) implements AutoCloseable {
    /**
     * Opens the device and starts the pool.
     *
     * @param threads 0 for one on each core
     * @param device {@code auto}, {@code cpu} or {@code cuda}
     */
    public static Compute open(int threads, String device) {
        if (threads < 0) {
            throw new IllegalArgumentException("antiphon.threads must not be negative, but is " + threads);
        }
        Device opened = Devices.open(device);
        return new Compute(
                new ComputePool(threads > 0 ? threads : Runtime.getRuntime().availableProcessors()), opened);
    }

    /** Call it after the stages have stopped. */
    @Override
    public void close() {
        pool.close();
        device.close();
    }
}
