package dev.antiphon.models.onnx;

import dev.antiphon.engine.HostMatrix;
import dev.antiphon.models.ModelException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An ONNX file, mapped into memory. Its weights never reach the heap unless they are read. Thread-safe. */
public final class OnnxGraph implements AutoCloseable {
    private final Path file;
    private final Arena mapping;
    private final Message model;
    private final Message graph;
    private final List<OnnxNode> nodes;
    private final List<String> inputs;
    private final List<String> outputs;
    private final Map<String, Message> initializers = new LinkedHashMap<>();

    /** Parses all that will be asked for, so that damage shows here. */
    private OnnxGraph(Path file, Arena mapping, Message model) {
        this.file = file;
        this.mapping = mapping;
        this.model = model;
        graph = model.messages(Schema.MODEL_GRAPH).stream()
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it holds no graph"));
        nodes = graph.messages(Schema.GRAPH_NODE).stream().map(OnnxNode::new).toList();
        for (Message tensor : graph.messages(Schema.GRAPH_INITIALIZER)) {
            String name = tensor.string(Schema.TENSOR_NAME);
            if (tensor.integers(Schema.TENSOR_DIMS).stream().anyMatch(size -> size < 0 || size > Integer.MAX_VALUE)
                    || tensor.integers(Schema.TENSOR_DATA_TYPE).size() > 1) {
                throw new IllegalArgumentException("the shape or type of " + name + " is malformed");
            }
            initializers.put(name, tensor);
        }
        inputs = names(Schema.GRAPH_INPUT);
        outputs = names(Schema.GRAPH_OUTPUT);
    }

    @SuppressWarnings("MustBeClosedChecker") // The graph owns the mapping.
    public static OnnxGraph open(Path file) {
        Arena mapping = Arena.ofShared();
        try (FileChannel channel = FileChannel.open(file)) {
            MemorySegment bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), mapping);
            return new OnnxGraph(file, mapping, Message.parse(bytes));
        } catch (IOException | IllegalArgumentException e) {
            mapping.close();
            throw new ModelException("cannot read " + file + " as an ONNX model: " + e.getMessage(), e);
        }
    }

    /** Each node comes after those that make its inputs. */
    public List<OnnxNode> nodes() {
        return nodes;
    }

    public List<String> inputs() {
        return inputs;
    }

    public List<String> outputs() {
        return outputs;
    }

    /** The first node that takes a value or an initializer. */
    public Optional<OnnxNode> reader(String name) {
        return nodes.stream().filter(node -> node.inputs().contains(name)).findFirst();
    }

    /** The node that makes a value. */
    public Optional<OnnxNode> maker(String name) {
        return nodes.stream().filter(node -> node.outputs().contains(name)).findFirst();
    }

    public int[] shape(String initializer) {
        return initializer(initializer).integers(Schema.TENSOR_DIMS).stream()
                .mapToInt(Math::toIntExact)
                .toArray();
    }

    public int dimension(String initializer, int axis) {
        int[] shape = shape(initializer);
        if (axis >= shape.length) {
            throw problem("is damaged: " + initializer + " has only " + shape.length + " dimensions");
        }
        return shape[axis];
    }

    /** A copy of a float initializer. The first dimension is the rows, and a vector is one row. */
    public HostMatrix matrix(String initializer) {
        Message tensor = initializer(initializer);
        List<MemorySegment> data = tensor.bytes(Schema.TENSOR_RAW_DATA);
        if (!tensor.integers(Schema.TENSOR_DATA_TYPE).equals(List.of(Schema.FLOAT)) || data.size() != 1) {
            throw problem("stores " + initializer + " as something other than raw float32");
        }
        FloatBuffer stored = Message.littleEndian(data.getFirst()).asFloatBuffer();
        float[] values = new float[stored.remaining()];
        stored.get(values);
        int[] shape = shape(initializer);
        // A double cannot overflow, whatever the file claims.
        if (values.length == 0 || Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b) != values.length) {
            throw problem("is damaged: the shape of " + initializer + " does not match its bytes");
        }
        int rows = shape.length < 2 ? 1 : shape[0];
        return HostMatrix.of(rows, values.length / rows, values);
    }

    /** The whole graph, ready to run. It outlives this object. */
    public OnnxSession load() {
        return OnnxSession.load(this, model);
    }

    /** The part of this graph that computes the float values {@code outputs}. */
    public Subgraph subgraph(List<String> outputs) {
        return new Subgraph(this, outputs, List.of(), Map.of());
    }

    /** An error about this file; {@code predicate} follows its name. */
    public ModelException problem(String predicate) {
        return new ModelException(file + " " + predicate);
    }

    @Override
    public void close() {
        mapping.close();
    }

    Message model() {
        return model;
    }

    Message message() {
        return graph;
    }

    Map<String, Message> initializers() {
        return initializers;
    }

    private Message initializer(String name) {
        return Optional.ofNullable(initializers.get(name)).orElseThrow(() -> problem("has no weights named " + name));
    }

    private List<String> names(int field) {
        return graph.messages(field).stream()
                .map(value -> value.string(Schema.VALUE_NAME))
                .toList();
    }
}
