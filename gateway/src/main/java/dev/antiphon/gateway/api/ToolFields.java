package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Task;
import java.util.List;

/** What tools have in common in a chat and in a live session. */
final class ToolFields {
    private static final int MAX_TOOLS = 128;

    private ToolFields() {}

    static List<Fields> listed(Fields request) {
        List<Fields> tools = request.optionalObjects("tools");
        if (tools.size() > MAX_TOOLS) {
            throw ApiException.invalid(request.param("tools"), "there may be at most " + MAX_TOOLS + " tools");
        }
        return tools;
    }

    static Task.Tool function(Fields function) {
        return new Task.Tool(
                function.requiredString("name"),
                function.string("description").orElse(""),
                function.object("parameters")
                        .map(schema -> schema.tree().toString())
                        .orElse("{\"type\":\"object\",\"properties\":{}}"));
    }

    static String chosenName(Fields choice, List<Task.Tool> tools) {
        String name = choice.requiredString("name");
        if (tools.stream().noneMatch(tool -> tool.name().equals(name))) {
            throw ApiException.invalid(choice.param("name"), "'" + choice.param("name") + "' names none of the tools");
        }
        return name;
    }
}
