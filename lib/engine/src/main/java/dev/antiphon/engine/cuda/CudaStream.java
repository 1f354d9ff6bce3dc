package dev.antiphon.engine.cuda;

import static dev.antiphon.engine.cuda.Driver.check;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/**
 * One back end's queue on the GPU, and the owner of its memory and graphs. Nothing here waits for the whole context or
 * uses its default stream, either of which would spoil a graph that another thread is capturing.
 */
final class CudaStream implements AutoCloseable {
    /** How many blocks a launch has in each dimension. */
    record Grid(int x, int y, int z) {
        static Grid of(int blocks) {
            return new Grid(blocks, 1, 1);
        }
    }

    private final Context context;
    private final CUstream stream = new CUstream();
    private final Arguments arguments = new Arguments();
    private final Deque<Runnable> releases = new ArrayDeque<>();
    private final AtomicLong replays = new AtomicLong();
    private final @Nullable EarlyLauncher early;
    private boolean capturing;
    private long allocatedBytes;
    private boolean closed;

    CudaStream(Context context) {
        this.context = context;
        early = context.newEarlyLauncher();
        check(JCudaDriver.cuStreamCreate(handle(), CU_STREAM_NON_BLOCKING), "making a stream");
        releases.push(() -> check(JCudaDriver.cuStreamDestroy(stream), "ending a stream"));
    }

    /** The stream, ready for the calling thread to use. */
    CUstream handle() {
        if (closed) {
            throw new IllegalStateException("the back end is closed");
        }
        context.enter();
        return stream;
    }

    /** Like {@link #handle}, for what a graph cannot hold. */
    CUstream handleOutsideGraph() {
        if (capturing) {
            throw new IllegalStateException("a recorded step must not allocate, read or write");
        }
        return handle();
    }

    /** The address of new GPU memory, aligned to 256 bytes. It already holds zeros, for every stream. */
    long allocate(long bytes) {
        CUstream queue = handleOutsideGraph();
        CUdeviceptr memory = new CUdeviceptr();
        long size = Math.max(bytes, 1);
        check(JCudaDriver.cuMemAlloc(memory, size), "allocating " + Math.ceilDiv(size, 1 << 20) + " MiB");
        releases.push(() -> check(JCudaDriver.cuMemFree(memory), "freeing GPU memory"));
        check(JCudaDriver.cuMemsetD8Async(memory, (byte) 0, size, queue), "clearing GPU memory");
        await();
        allocatedBytes += bytes;
        return Driver.address(memory);
    }

    long allocatedBytes() {
        return allocatedBytes;
    }

    /** New host memory that the GPU can copy from and to by itself. */
    ByteBuffer allocatePinned(int bytes) {
        context.enter();
        Pointer memory = new Pointer();
        check(JCudaDriver.cuMemHostAlloc(memory, bytes, 0), "pinning host memory");
        releases.push(() -> check(JCudaDriver.cuMemFreeHost(memory), "freeing pinned memory"));
        return memory.getByteBuffer(0, bytes);
    }

    /** Between two places in GPU memory that do not overlap. */
    void copy(long from, long to, long bytes) {
        check(JCudaDriver.cuMemcpyDtoDAsync(Driver.pointer(to), Driver.pointer(from), bytes, handle()), "copying");
    }

    /** Launches at least {@code threads} threads. */
    void launch(Kernel kernel, long threads, Object... values) {
        launch(kernel, Grid.of(Math.toIntExact(Math.ceilDiv(threads, kernel.threads()))), values);
    }

    /** {@code values} are the kernel's arguments, of the types that {@link Arguments} knows. */
    void launch(Kernel kernel, Grid grid, Object... values) {
        if (grid.x() == 0 || grid.y() == 0) {
            return;
        }
        CUfunction function = context.function(kernel);
        int threads = kernel.threads();
        int result = early != null
                ? early.launch(
                        Driver.address(function), grid, threads, Driver.address(handle()), arguments.addressOf(values))
                : JCudaDriver.cuLaunchKernel(
                        function, grid.x(), grid.y(), grid.z(), threads, 1, 1, 0, handle(), arguments.of(values), null);
        check(result, "launching " + kernel);
    }

    /** Waits for all that is queued. A kernel's fault shows here. */
    void await() {
        check(JCudaDriver.cuStreamSynchronize(handleOutsideGraph()), "work on the GPU");
    }

    /** Captures what {@code step} launches, without running it, and returns the graph's replay. */
    Runnable capture(Runnable step) {
        // Relaxed, so that other threads may allocate meanwhile, and cuBLASLt may load a kernel on first use.
        check(JCudaDriver.cuStreamBeginCapture(handleOutsideGraph(), CU_STREAM_CAPTURE_MODE_RELAXED), "recording");
        capturing = true;
        CUgraph graph = new CUgraph();
        int ended;
        try {
            step.run();
        } finally {
            capturing = false;
            ended = JCudaDriver.cuStreamEndCapture(handle(), graph);
            if (Driver.address(graph) != 0) {
                releases.push(() -> check(JCudaDriver.cuGraphDestroy(graph), "freeing a graph"));
            }
        }
        check(ended, "recording");
        CUgraphExec executable = new CUgraphExec();
        check(JCudaDriver.cuGraphInstantiate(executable, graph, 0), "building a graph");
        releases.push(() -> check(JCudaDriver.cuGraphExecDestroy(executable), "freeing a graph"));
        return () -> replay(executable, step);
    }

    private void replay(CUgraphExec executable, Runnable step) {
        if (capturing) {
            // A graph cannot be launched into another, but its operations can.
            step.run();
        } else {
            check(JCudaDriver.cuGraphLaunch(executable, handle()), "replaying a graph");
            replays.incrementAndGet();
        }
    }

    long replays() {
        return replays.get();
    }

    @Override
    public void close() {
        if (!closed) {
            try {
                await();
            } finally {
                closed = true;
            }
            releases.forEach(Runnable::run);
        }
    }
}
