package dev.antiphon.engine;

import java.util.List;

/** How many bytes a device has, and how many its back ends would take. */
public interface DeviceMemory {
    /** What is free on a GPU now. For the CPU, all that the host or its container has. */
    long available();

    /** Those that its caches can have, the most exact first. */
    List<KvType> kvTypes();

    /** What a back end takes for itself when it opens. */
    long backendBytes();

    long weightBytes(int outputs, int inputs, Precision precision);

    long kvBytes(int pages, int heads, int headSize, KvType type);
}
