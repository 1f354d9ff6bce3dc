package dev.antiphon.eval.bench.power;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** NVIDIA's management library, which comes with the driver. It stays loaded until the process ends. */
final class Nvml {
    private static final String LIBRARY = "libnvidia-ml.so.1";
    private static final int TEXT_BYTES = 96;
    private static final Map<Integer, String> ERRORS = Map.of(
            3, "not supported",
            4, "no permission",
            9, "the driver is not loaded",
            15, "the GPU is lost",
            18, "the driver and the library differ in version");

    /** @param index as {@code nvidia-smi} numbers it, whatever {@code CUDA_VISIBLE_DEVICES} says */
    record Gpu(int index, String name, String uuid, MemorySegment handle) {}

    private final SymbolLookup library;
    private final Map<String, MethodHandle> functions = new HashMap<>();
    /** Where each call writes its answer. */
    private final MemorySegment out = Arena.ofAuto().allocate(TEXT_BYTES, Long.BYTES);

    Nvml(SymbolLookup library) throws IOException {
        this.library = library;
        call("nvmlInit_v2");
    }

    static Nvml load() throws IOException {
        try {
            return new Nvml(SymbolLookup.libraryLookup(LIBRARY, Arena.global()));
        } catch (IllegalArgumentException e) {
            throw new IOException("NVML (" + LIBRARY + ") is not on this machine", e);
        }
    }

    /** Without those that this process may not use. */
    List<Gpu> gpus() throws IOException {
        call("nvmlDeviceGetCount_v2", out);
        int count = out.get(JAVA_INT, 0);
        List<Gpu> gpus = new ArrayList<>();
        IOException refusal = new IOException("NVML finds no GPU");
        for (int index = 0; index < count; index++) {
            try {
                call("nvmlDeviceGetHandleByIndex_v2", index, out);
                MemorySegment handle = out.get(ADDRESS, 0);
                gpus.add(new Gpu(index, text("nvmlDeviceGetName", handle), text("nvmlDeviceGetUUID", handle), handle));
            } catch (IOException e) {
                refusal = e;
            }
        }
        if (gpus.isEmpty()) {
            throw refusal;
        }
        return gpus;
    }

    /**
     * The energy counter where there is one, from Volta on. The power reading is second best: newer boards average it
     * over the last second, and so it lags.
     */
    Sensor sensor(List<Gpu> gpus) throws IOException {
        Sensor counter = new Boards(gpus, true);
        try {
            counter.read();
            return counter;
        } catch (IOException noCounter) {
            Sensor gauge = new Boards(gpus, false);
            gauge.read();
            return gauge;
        }
    }

    private String text(String function, MemorySegment device) throws IOException {
        call(function, device, out, TEXT_BYTES);
        return out.getString(0);
    }

    /** Every function returns a status, and takes only pointers and unsigned ints. */
    private void call(String name, Object... arguments) throws IOException {
        MethodHandle function = functions.get(name);
        if (function == null) {
            MemoryLayout[] layouts = Arrays.stream(arguments)
                    .map(argument -> argument instanceof Integer ? JAVA_INT : ADDRESS)
                    .toArray(MemoryLayout[]::new);
            MemorySegment symbol = library.find(name).orElseThrow(() -> new IOException("NVML lacks " + name));
            function = Linker.nativeLinker().downcallHandle(symbol, FunctionDescriptor.of(JAVA_INT, layouts));
            functions.put(name, function);
        }
        int status;
        try {
            status = (int) function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IOException("cannot call " + name + ": " + e, e);
        }
        if (status != 0) {
            throw new IOException(name + " failed: " + ERRORS.getOrDefault(status, "NVML's error " + status));
        }
    }

    private final class Boards implements Sensor {
        private final List<Gpu> gpus;
        private final boolean counts;

        Boards(List<Gpu> gpus, boolean counts) {
            this.gpus = gpus;
            this.counts = counts;
        }

        @Override
        public String name() {
            return gpus.stream()
                    .map(gpu -> "GPU " + gpu.index + " (" + gpu.name + ")")
                    .collect(Collectors.joining(", ", counts ? "NVML energy counter: " : "NVML power readings: ", ""));
        }

        @Override
        public boolean counts() {
            return counts;
        }

        @Override
        public double read() throws IOException {
            // Millijoules in 64 bits, or milliwatts in 32.
            long sum = 0;
            for (Gpu gpu : gpus) {
                call(counts ? "nvmlDeviceGetTotalEnergyConsumption" : "nvmlDeviceGetPowerUsage", gpu.handle, out);
                sum += counts ? out.get(JAVA_LONG, 0) : Integer.toUnsignedLong(out.get(JAVA_INT, 0));
            }
            return sum / 1e3;
        }
    }
}
