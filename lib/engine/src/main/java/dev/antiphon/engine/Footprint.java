package dev.antiphon.engine;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that some models take on a device.
 *
 * @param weights packed matrices and constants
 * @param workspace all other tensors, and what each back end takes for itself
 */
public record Footprint(long weights, long kv, long workspace) {
    /**
     * Rehearses a load. {@code load} gets a way to open back ends that allocate nothing, read no matrix, ignore every
     * operation and need no closing, so that the code that loads a model is also what measures it.
     */
    public static Footprint of(DeviceMemory memory, Consumer<Supplier<Backend>> load) {
        var tally = new Tally(memory);
        load.accept(tally::open);
        return new Footprint(tally.weights, tally.kv, tally.workspace);
    }

    public long total() {
        return weights + kv + workspace;
    }

    private record NoWeights(int outputs, int inputs) implements Weights {}

    private record NoCache(int pages, int heads, int headSize) implements KvCache {}

    private static final class Tally implements InvocationHandler {
        private final DeviceMemory memory;
        private long weights;
        private long kv;
        private long workspace;

        Tally(DeviceMemory memory) {
            this.memory = memory;
        }

        Backend open() {
            workspace += memory.backendBytes();
            return (Backend)
                    Proxy.newProxyInstance(Backend.class.getClassLoader(), new Class<?>[] {Backend.class}, this);
        }

        @Override
        public @Nullable Object invoke(Object backend, Method method, Object[] args) throws Throwable {
            return switch (method.getName()) {
                case "floats" -> tensor(Tensor.Type.FLOAT, (int) args[0], (int) args[1]);
                case "ints" -> tensor(Tensor.Type.INT, (int) args[0], (int) args[1]);
                case "constant" -> constant((HostMatrix) args[0]);
                case "weights" -> packed((HostMatrix) args[0], (Precision) args[1]);
                case "widestKvType" -> memory.kvTypes().getFirst();
                case "kvCache" ->
                    cache(
                            new NoCache((int) args[0], (int) args[1], (int) args[2]),
                            args.length > 3
                                    ? (KvType) args[3]
                                    : memory.kvTypes().getFirst());
                case "record" -> args[0];
                default -> method.isDefault() ? InvocationHandler.invokeDefault(backend, method, args) : ignore(method);
            };
        }

        private static @Nullable Object ignore(Method operation) {
            Shapes.require(operation.getReturnType() == void.class, "a rehearsal cannot answer " + operation.getName());
            return null;
        }

        private Tensor tensor(Tensor.Type type, int rows, int cols) {
            workspace += (long) rows * cols * Tensor.ELEMENT_BYTES;
            return new Tensor(type, 0, rows, cols, cols);
        }

        private Tensor constant(HostMatrix source) {
            weights += (long) source.rows() * source.cols() * Tensor.ELEMENT_BYTES;
            return new Tensor(Tensor.Type.FLOAT, 0, source.rows(), source.cols(), source.cols());
        }

        private Weights packed(HostMatrix source, Precision precision) {
            weights += memory.weightBytes(source.rows(), source.cols(), precision);
            return new NoWeights(source.rows(), source.cols());
        }

        private KvCache cache(KvCache cache, KvType type) {
            kv += memory.kvBytes(cache.pages(), cache.heads(), cache.headSize(), type);
            return cache;
        }
    }
}
