package dev.antiphon.models.onnx;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.antiphon.models.ModelException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * A graph loaded into ONNX Runtime. It has no threads of its own: a run computes on the caller's, which should be a job
 * of the compute pool. Several threads may run it at once.
 */
public final class OnnxSession implements AutoCloseable {
    private final OrtEnvironment environment;
    private final OrtSession session;
    /** Runs share it and closing excludes them, since native code would crash on a freed session. */
    private final ReadWriteLock use = new ReentrantReadWriteLock();

    private boolean closed;

    private OnnxSession(OrtEnvironment environment, OrtSession session) {
        this.environment = environment;
        this.session = session;
    }

    static OnnxSession load(OnnxGraph source, Message model) {
        try (Arena scratch = Arena.ofConfined()) {
            OrtEnvironment environment = OnnxRuntimeLoader.environment();
            ByteBuffer encoded = scratch.allocate(model.size()).asByteBuffer();
            model.writeTo(encoded);
            try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
                options.setIntraOpNumThreads(1);
                options.setInterOpNumThreads(1);
                options.addConfigEntry("session.intra_op.allow_spinning", "0");
                options.addConfigEntry("session.inter_op.allow_spinning", "0");
                // Both would keep memory for every input length that has ever been seen.
                options.setCPUArenaAllocator(false);
                options.setMemoryPatternOptimization(false);
                return new OnnxSession(environment, environment.createSession(encoded.flip(), options));
            }
        } catch (OrtException e) {
            throw source.problem("is refused by ONNX Runtime: " + firstLine(e));
        } catch (UnsatisfiedLinkError | ExceptionInInitializerError e) {
            throw new ModelException("cannot load ONNX Runtime's native library: " + firstLine(e), e);
        }
    }

    /**
     * Computes every output, flattened.
     *
     * @throws CancellationException if {@code stop} is thrown or the session is closed
     */
    public Map<String, float[]> run(Map<String, OnnxArray> inputs, StopSwitch stop) {
        if (!use.readLock().tryLock()) {
            throw new CancellationException();
        }
        Map<String, OnnxTensor> tensors = new HashMap<>();
        try {
            if (closed) {
                throw new CancellationException();
            }
            for (Map.Entry<String, OnnxArray> input : inputs.entrySet()) {
                tensors.put(input.getKey(), tensor(input.getValue()));
            }
            try (OrtSession.Result result = session.run(tensors, stop.beginRun())) {
                Map<String, float[]> outputs = new HashMap<>();
                result.forEach(output -> outputs.put(
                        output.getKey(),
                        ((OnnxTensor) output.getValue()).getFloatBuffer().array()));
                return outputs;
            }
        } catch (OrtException e) {
            if (stop.isStopped()) {
                throw new CancellationException();
            }
            throw new IllegalStateException("ONNX Runtime failed: " + firstLine(e), e);
        } finally {
            stop.endRun();
            tensors.values().forEach(OnnxTensor::close);
            use.readLock().unlock();
        }
    }

    /** Waits for runs in progress. */
    @Override
    public void close() {
        use.writeLock().lock();
        try {
            if (!closed) {
                closed = true;
                session.close();
            }
        } catch (OrtException e) {
            throw new IllegalStateException("cannot close an ONNX Runtime session: " + firstLine(e), e);
        } finally {
            use.writeLock().unlock();
        }
    }

    private OnnxTensor tensor(OnnxArray array) throws OrtException {
        return array.values instanceof FloatBuffer floats
                ? OnnxTensor.createTensor(environment, floats, array.shape)
                : OnnxTensor.createTensor(environment, (LongBuffer) array.values, array.shape);
    }

    private static String firstLine(Throwable problem) {
        Throwable cause = problem;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    }
}
