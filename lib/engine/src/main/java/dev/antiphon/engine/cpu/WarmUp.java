package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.LANES;
import static dev.antiphon.engine.cpu.Memory.PANEL;
import static dev.antiphon.engine.cpu.Memory.PANEL_BYTES;

import com.sun.management.ThreadMXBean;
import dev.antiphon.engine.HostMatrix;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls every kernel on tiny inputs until C2 has compiled it. Before that a kernel is a hundred times slower, and boxes
 * each vector, which is how this tells: a compiled kernel allocates nothing.
 */
final class WarmUp {
    private static final Logger log = LoggerFactory.getLogger(WarmUp.class);
    private static final long DEADLINE_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final int CALLS_PER_ROUND = 50;

    /** By now every kernel waits for the compiler, which can use the core better than more calls would. */
    private static final int EAGER_ROUNDS = 60;

    private static final int[] TILE_ROWS = {1, 4, 7, 11};
    private static final int[] TILE_DEPTHS = {6, 7, 8};

    /** Code compiled before one of these is loaded assumes that it does not exist, and is thrown away when it is. */
    private static final List<String> SEGMENT_CLASSES = List.of(
            "ConfinedSession",
            "ImplicitSession",
            "MappedMemorySegmentImpl",
            "HeapMemorySegmentImpl$OfByte",
            "HeapMemorySegmentImpl$OfFloat");

    private static boolean started;
    private static volatile boolean compiled;

    private WarmUp() {}

    /** Returns whether every kernel is compiled. */
    static synchronized boolean once() {
        if (started) {
            return compiled;
        }
        started = true;
        // The counter does not work on a virtual thread, which the caller may be.
        Thread thread = Thread.ofPlatform().name("warm-up").daemon().start(WarmUp::run);
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return compiled;
    }

    private static void run() {
        SEGMENT_CLASSES.forEach(WarmUp::load);
        try (var memory = new Allocations()) {
            List<Runnable> cold = kernels(memory);
            long began = System.nanoTime();
            for (int round = 0; !cold.isEmpty() && System.nanoTime() - began < DEADLINE_NANOS; round++) {
                int calls = round < EAGER_ROUNDS ? CALLS_PER_ROUND : CALLS_PER_ROUND / 5;
                cold.removeIf(kernel -> bytesAllocated(kernel, calls) == 0);
                if (round >= EAGER_ROUNDS) {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
                }
            }
            compiled = cold.isEmpty();
            if (!compiled) {
                log.warn("{} CPU kernels were not compiled to vector instructions, and will be slow", cold.size());
            }
        }
    }

    private static void load(String segmentClass) {
        try {
            Class.forName("jdk.internal.foreign." + segmentClass);
        } catch (ClassNotFoundException e) {
            log.debug("This JDK has no {}", segmentClass);
        }
    }

    private static long bytesAllocated(Runnable kernel, int calls) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < calls; i++) {
            kernel.run();
        }
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    /** Sizes take every loop and every tail, since C2 throws its code away on meeting a branch that it has not seen. */
    private static List<Runnable> kernels(Allocations memory) {
        int inputs = 2 * Int8Panels.BLOCK;
        long a = memory.dense(inputs * PANEL_BYTES);
        long b = memory.dense(inputs * PANEL_BYTES);
        var int8 = Int8Panels.pack(HostMatrix.of(PANEL, inputs, new float[PANEL * inputs]), memory);
        List<Runnable> kernels = new ArrayList<>();
        kernels.add(() -> {
            for (int rows : TILE_ROWS) {
                for (int depth : TILE_DEPTHS) {
                    Tiles.multiply(rows, a, PANEL_BYTES, a, depth, a, 0, b, PANEL_BYTES);
                }
            }
        });
        kernels.add(() -> int8.multiplyRow(a, 0, a, b));
        kernels.add(() -> Int8Tile4.multiply(int8.address(), a, Int8Rows.RUN_BYTES, b));
        if (Tiles.EIGHT_ROWS_FIT) {
            kernels.add(() -> Int8Tile8.multiply(int8.address(), a, b));
        }
        kernels.add(() -> {
            if (Int8Panels.CAN_FETCH) {
                int8.fetch(0, b);
            }
            int8.floatPanel(0, b);
        });
        kernels.add(() -> {
            for (int depth : TILE_DEPTHS) {
                Halves.widen(a, depth, b);
            }
            Halves.widen(a, inputs, b);
        });
        kernels.add(() -> Activations.gelu(a, 3 * LANES, b));
        kernels.add(() -> Activations.geluTanh(a, 3 * LANES, b));
        kernels.add(() -> Activations.tanh(a, 3 * LANES));
        for (int n : new int[] {3, 4 * LANES, 4 * LANES + 3}) {
            kernels.add(() -> Activations.swiGlu(a, a, a, n, b));
            kernels.add(() -> Snake.apply(a, a, a, b, n));
            kernels.add(() -> Rows.add(a, a, b, n));
            kernels.add(() -> Rows.scale(a, 1, b, n));
            kernels.add(() -> Rows.leakyRelu(a, 0.1f, 1, b, n));
            kernels.add(() -> Rows.normalise(a, 0, 1, a, b, n));
            kernels.add(() -> Rows.rotate(b, a, n));
            kernels.add(() -> Memory.set(b, Rows.sum(a, n) + Rows.sumOfSquares(a, 0, n) + Rows.max(a, n)));
        }
        return kernels;
    }
}
