package dev.antiphon.models.onnx;

import dev.antiphon.models.ModelException;
import java.util.List;
import java.util.Optional;

/** One operation of an {@link OnnxGraph}. Its attributes can be read until the graph is closed. */
public final class OnnxNode {
    private final Message message;
    private final String operation;
    private final List<String> inputs;
    private final List<String> outputs;

    OnnxNode(Message message) {
        this.message = message;
        operation = message.string(Schema.NODE_OP_TYPE);
        inputs = List.copyOf(message.strings(Schema.NODE_INPUT));
        outputs = List.copyOf(message.strings(Schema.NODE_OUTPUT));
        // So that a malformed one is found when the file is opened.
        message.messages(Schema.NODE_ATTRIBUTE).forEach(attribute -> attribute.integers(Schema.ATTRIBUTE_INTS));
    }

    /** A new node without attributes. */
    public static OnnxNode of(String operation, String output, String... inputs) {
        Message message = Message.EMPTY.with(Schema.NODE_OP_TYPE, operation).with(Schema.NODE_OUTPUT, output);
        for (String input : inputs) {
            message = message.with(Schema.NODE_INPUT, input);
        }
        return new OnnxNode(message);
    }

    public String operation() {
        return operation;
    }

    public List<String> inputs() {
        return inputs;
    }

    public List<String> outputs() {
        return outputs;
    }

    /** The first element of a list attribute, such as a one-dimensional convolution's {@code strides}. */
    public int firstOf(String name, int absent) {
        return attribute(name)
                .flatMap(attribute ->
                        attribute.integers(Schema.ATTRIBUTE_INTS).stream().findFirst())
                .map(value -> Math.clamp(value, Integer.MIN_VALUE, Integer.MAX_VALUE))
                .orElse(absent);
    }

    public float floatAttribute(String name) {
        return attribute(name)
                .flatMap(attribute ->
                        attribute.bytes(Schema.ATTRIBUTE_FLOAT).stream().findFirst())
                .filter(bytes -> bytes.byteSize() == Float.BYTES)
                .map(bytes -> Message.littleEndian(bytes).getFloat())
                .orElseThrow(() -> new ModelException("a " + operation + " node of the ONNX graph has no " + name));
    }

    Message message() {
        return message;
    }

    private Optional<Message> attribute(String name) {
        return message.messages(Schema.NODE_ATTRIBUTE).stream()
                .filter(attribute -> attribute.string(Schema.ATTRIBUTE_NAME).equals(name))
                .findFirst();
    }
}
