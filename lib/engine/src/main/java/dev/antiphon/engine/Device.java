package dev.antiphon.engine;

/** A processor that models run on. One instance serves the whole process, and is safe to share. */
public interface Device extends AutoCloseable {
    /** For people, such as {@code cpu (16 lanes)} or {@code cuda (NVIDIA H100)}. Starts with the device's kind. */
    String description();

    /** Whether operations run off the host's cores, so that larger batches and caches are worth having. */
    boolean isAccelerator();

    /** A new queue of operations with its own memory. Each model opens one. */
    Backend open();

    /** Call it after closing every back end. */
    @Override
    void close();
}
