package dev.antiphon.engine;

import java.util.Map;

/** A processor that models run on. One instance serves the whole process, and is safe to share. */
public interface Device extends AutoCloseable {
    /** For people, such as {@code cpu (16 lanes)} or {@code cuda (NVIDIA H100)}. Starts with the device's kind. */
    String description();

    /** The processor and its cores, or the GPU's name. */
    String hardware();

    /** What else about it changes results or speed, by snake_case name. */
    Map<String, String> settings();

    /** The type in which it keeps weights of this precision: {@code int8}, {@code float32} or {@code bfloat16}. */
    String weightType(Precision precision);

    /** Whether operations run off the host's cores, so that larger batches and caches are worth having. */
    boolean isAccelerator();

    DeviceMemory memory();

    /** A new queue of operations with its own memory. Each model opens one. */
    Backend open();

    /** Call it after closing every back end. */
    @Override
    void close();
}
