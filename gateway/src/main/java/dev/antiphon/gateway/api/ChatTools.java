package dev.antiphon.gateway.api;

import dev.antiphon.gateway.conversation.Ids;
import dev.antiphon.gateway.turn.Task;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * The tools of a chat request.
 *
 * @param strict the schemas that calls are held to, by the tool's name
 */
record ChatTools(Task.Tools task, Map<String, StrictSchema> strict) {
    private static final List<String> FUNCTION = List.of("function");

    static ChatTools parse(Fields fields) {
        Map<String, Task.Tool> byName = new LinkedHashMap<>();
        Map<String, StrictSchema> strict = new HashMap<>();
        for (Fields entry : ToolFields.listed(fields)) {
            entry.choice("type", FUNCTION);
            Fields function = entry.requiredObject("function");
            Task.Tool tool = ToolFields.function(function);
            if (tool.name().isBlank() || byName.put(tool.name(), tool) != null) {
                throw ApiException.invalid(function.param("name"), "each tool needs a name of its own");
            }
            if (function.flag("strict")) {
                strict.put(
                        tool.name(),
                        new StrictSchema(function.objectOrEmpty("parameters").tree()));
            }
        }
        return new ChatTools(choose(fields, List.copyOf(byName.values())), strict);
    }

    /** The thinker's call as the client gets it: with an id, and held to its schema. */
    Task.ToolCall finish(Task.ToolCall call) {
        StrictSchema schema = strict.get(call.name());
        return new Task.ToolCall(Ids.next("call"), call.name(), schema == null ? call.arguments() : schema.hold(call));
    }

    private static Task.Tools choose(Fields fields, List<Task.Tool> tools) {
        boolean singleCall = fields.node("parallel_tool_calls").isPresent() && !fields.flag("parallel_tool_calls");
        if (fields.node("tool_choice").filter(JsonNode::isObject).isPresent()) {
            Fields choice = fields.requiredObject("tool_choice");
            choice.choice("type", FUNCTION);
            return new Task.Tools(
                    tools, true, ToolFields.chosenName(choice.requiredObject("function"), tools), singleCall);
        }
        String choice = fields.choice("tool_choice", List.of("auto", "none", "required"))
                .orElse("auto");
        if (choice.equals("required") && tools.isEmpty()) {
            throw ApiException.invalid("tool_choice", "'tool_choice' requires a call, but there are no tools");
        }
        return choice.equals("none") || tools.isEmpty()
                ? Task.Tools.NONE
                : new Task.Tools(tools, choice.equals("required"), "", singleCall);
    }
}
