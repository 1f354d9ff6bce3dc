package dev.antiphon.models.onnx;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The nodes and weights that some outputs depend on. Immutable, and valid until its {@link OnnxGraph} is closed. */
public final class Subgraph {
    private final OnnxGraph graph;
    private final List<String> outputs;
    private final List<String> newInputs;
    private final Map<OnnxNode, List<OnnxNode>> replacements;

    Subgraph(
            OnnxGraph graph, List<String> outputs, List<String> newInputs, Map<OnnxNode, List<OnnxNode>> replacements) {
        this.graph = graph;
        this.outputs = List.copyOf(outputs);
        this.newInputs = newInputs;
        this.replacements = replacements;
    }

    /** Makes an input of a float value, which leaves out what only it depended on. */
    public Subgraph startingAt(String value) {
        List<String> inputs = new ArrayList<>(newInputs);
        inputs.add(value);
        return new Subgraph(graph, outputs, inputs, replacements);
    }

    /** Puts {@code nodes}, in order, in the place of one node. Between them they must make its outputs. */
    public Subgraph replacing(OnnxNode original, OnnxNode... nodes) {
        Map<OnnxNode, List<OnnxNode>> replaced = new HashMap<>(replacements);
        replaced.put(original, List.of(nodes));
        return new Subgraph(graph, outputs, newInputs, replaced);
    }

    /**
     * Has a {@code RandomNormalLike} node take its values from a new input, a float vector. The node's size may be known
     * only inside the graph, so the vector is read in a circle: it may have any length but zero.
     */
    public Subgraph withNoiseInput(OnnxNode random, String input) {
        String like = random.inputs().getFirst();
        String p = input + "/";
        return startingAt(input)
                .replacing(
                        random,
                        OnnxNode.of("Size", p + "given", input),
                        OnnxNode.of("Size", p + "wanted", like),
                        OnnxNode.of("Sub", p + "zero", p + "given", p + "given"),
                        OnnxNode.of("Div", p + "one", p + "given", p + "given"),
                        OnnxNode.of("Range", p + "count", p + "zero", p + "wanted", p + "one"),
                        OnnxNode.of("Mod", p + "index", p + "count", p + "given"),
                        OnnxNode.of("Gather", p + "values", input, p + "index"),
                        OnnxNode.of("Shape", p + "shape", like),
                        OnnxNode.of("Reshape", random.outputs().getFirst(), p + "values", p + "shape"));
    }

    /** Loads it into ONNX Runtime. The session outlives the graph. */
    public OnnxSession load() {
        Set<String> needed = new HashSet<>(outputs);
        List<Message> nodes = new ArrayList<>();
        for (OnnxNode original : graph.nodes().reversed()) {
            for (OnnxNode node :
                    replacements.getOrDefault(original, List.of(original)).reversed()) {
                if (node.outputs().stream().anyMatch(value -> needed.contains(value) && !newInputs.contains(value))) {
                    nodes.add(node.message());
                    needed.addAll(node.inputs());
                }
            }
        }
        List<Message> inputs = new ArrayList<>(graph.message().messages(Schema.GRAPH_INPUT));
        newInputs.forEach(name -> inputs.add(floatValue(name)));
        inputs.removeIf(input -> !needed.contains(input.string(Schema.VALUE_NAME)));
        List<Message> weights = graph.initializers().entrySet().stream()
                .filter(entry -> needed.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        Message part = graph.message()
                .without(
                        Schema.GRAPH_NODE,
                        Schema.GRAPH_INITIALIZER,
                        Schema.GRAPH_INPUT,
                        Schema.GRAPH_OUTPUT,
                        Schema.GRAPH_VALUE_INFO)
                .with(Schema.GRAPH_NODE, nodes.reversed())
                .with(Schema.GRAPH_INITIALIZER, weights)
                .with(Schema.GRAPH_INPUT, inputs)
                .with(
                        Schema.GRAPH_OUTPUT,
                        outputs.stream().map(Subgraph::floatValue).toList());
        return OnnxSession.load(graph, graph.model().without(Schema.MODEL_GRAPH).with(Schema.MODEL_GRAPH, part));
    }

    /** Declares a float tensor of any shape. */
    private static Message floatValue(String name) {
        Message tensor = Message.EMPTY.with(Schema.TENSOR_TYPE_ELEMENT, Schema.FLOAT);
        return Message.EMPTY
                .with(Schema.VALUE_NAME, name)
                .with(Schema.VALUE_TYPE, Message.EMPTY.with(Schema.TYPE_TENSOR, tensor));
    }
}
