package dev.antiphon.thinker.generation;

import dev.antiphon.thinker.generation.RefusedException.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.node.StringNode;

/**
 * The tools that a reply may call, and how a model is told of them when its chat template cannot: as plain text, in
 * the tagged JSON that Hermes, Qwen and SmolLM models are trained on.
 *
 * @param required whether the reply must be a call
 * @param requiredName the tool that it must call, or empty
 * @param singleCall whether the reply ends with its first call
 */
public record Tools(List<Tool> offered, boolean required, String requiredName, boolean singleCall) {
    public static final Tools NONE = new Tools(List.of(), false, "");

    static final String CALL_START = "<tool_call>";
    static final String CALL_END = "</tool_call>";
    static final String RESULT_START = "<tool_response>";
    static final String RESULT_END = "</tool_response>";

    /** Its parameters are a JSON Schema, as JSON. */
    public record Tool(String name, String description, String parameters) {}

    public Tools(List<Tool> offered, boolean required, String requiredName) {
        this(offered, required, requiredName, false);
    }

    /** Whether the reply must be a call, of any tool or of a named one. */
    public boolean mustCall() {
        return required || !requiredName.isEmpty();
    }

    public boolean has(String name) {
        return offered.stream().anyMatch(tool -> tool.name().equals(name));
    }

    /** The same messages, with the tools, their calls and their results written into the text. */
    List<Message> spellOut(List<Message> messages) {
        List<Message> plain =
                new ArrayList<>(messages.stream().map(Tools::spellOut).toList());
        if (!offered.isEmpty()) {
            String instructions = instructions();
            boolean hasSystem = !plain.isEmpty() && plain.getFirst().role().equals("system");
            Message system = hasSystem ? plain.removeFirst() : new Message("system", "");
            plain.addFirst(system.withText(system.text() + (hasSystem ? "\n\n" : "") + instructions));
        }
        return plain;
    }

    /** What the reply is made to begin with, which leaves the model no choice but to call. */
    String opening(ToolForm form) {
        if (!mustCall()) {
            return "";
        }
        if (requiredName.isEmpty() ? offered.isEmpty() : !has(requiredName)) {
            throw new RefusedException(Reason.INVALID, "tool_choice asks for a tool that is not among the tools");
        }
        if (requiredName.isEmpty() && offered.size() > 1) {
            return form.callStart() + "\"";
        }
        return callUpToArguments(
                form, requiredName.isEmpty() ? offered.getFirst().name() : requiredName);
    }

    private String instructions() {
        return """
            You can call these functions:
            <tools>
            %s
            </tools>
            When one is needed, answer with only its name and arguments, like this:
            <tool_call>
            {"name": "the_name", "arguments": {"an_argument": "its value"}}
            </tool_call>""".formatted(offered.stream().map(Tools::describe).collect(Collectors.joining("\n")));
    }

    private static Message spellOut(Message message) {
        if (message.role().equals("tool")) {
            Message opened = message.spliced(0, 0, RESULT_START + "\n");
            return new Message("user", opened.text() + "\n" + RESULT_END).withMedia(opened.media());
        }
        StringBuilder text = new StringBuilder(message.text());
        for (Output.Call call : message.calls()) {
            text.append(text.isEmpty() ? "" : "\n")
                    .append(callUpToArguments(ToolForm.SPELLED_OUT, call.name()) + " " + call.arguments() + "}\n"
                            + CALL_END);
        }
        return new Message(message.role(), text.toString()).withMedia(message.media());
    }

    private static String callUpToArguments(ToolForm form, String name) {
        return form.callStart() + quoted(name) + ", " + quoted(form.argumentsKey()) + ":";
    }

    private static String describe(Tool tool) {
        return "{\"name\": %s, \"description\": %s, \"parameters\": %s}"
                .formatted(
                        quoted(tool.name()),
                        quoted(tool.description()),
                        tool.parameters().isBlank() ? "{}" : tool.parameters());
    }

    static String quoted(String text) {
        return StringNode.valueOf(text).toString();
    }
}
