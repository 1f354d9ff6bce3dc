package dev.antiphon.thinker.remote;

import dev.antiphon.thinker.generation.Output;
import dev.antiphon.thinker.generation.Tools;
import dev.antiphon.thinker.remote.UpstreamException.Fault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Puts a reply's tool calls together from their pieces, and checks them. */
final class ToolCalls {
    private static final class Part {
        final String id;
        final StringBuilder arguments = new StringBuilder();
        String name = "";

        Part(String id) {
            this.id = id;
        }
    }

    private final RemoteServer server;
    private final Tools tools;
    private final List<Part> parts = new ArrayList<>();
    private final Map<Integer, Part> latestByIndex = new HashMap<>();

    ToolCalls(RemoteServer server, Tools tools) {
        this.server = server;
        this.tools = tools;
    }

    /** Takes one element of a delta's {@code tool_calls}. */
    void add(JsonNode piece) {
        int index = piece.path("index").asInt(0);
        String id = RemoteReply.text(piece.path("id"));
        String name = RemoteReply.text(piece.at("/function/name"));
        Part part = latestByIndex.get(index);
        // Some servers give every call the index 0, or none.
        if (part == null || (!name.isEmpty() && !id.isEmpty() && !id.equals(part.id))) {
            part = new Part(id);
            parts.add(part);
            latestByIndex.put(index, part);
        }
        if (part.name.isEmpty()) {
            part.name = name;
        }
        JsonNode arguments = piece.at("/function/arguments");
        part.arguments.append(arguments.isContainer() ? arguments.toString() : RemoteReply.text(arguments));
    }

    /** {@code truncated} tells that the limit on tokens ended the reply, which excuses an unfinished or missing call. */
    List<Output.Call> end(boolean truncated) {
        List<Output.Call> calls = new ArrayList<>();
        for (Part part : tools.singleCall() ? parts.stream().limit(1).toList() : parts) {
            String arguments = part.arguments.toString().strip();
            if (truncated && !isObject(arguments)) {
                continue;
            }
            if (!tools.has(part.name)) {
                throw botched("called '" + server.withoutKey(part.name) + "', which is not among the tools");
            }
            if (!arguments.isEmpty() && !isObject(arguments)) {
                throw botched("called '" + part.name + "' with arguments that are not a JSON object");
            }
            calls.add(new Output.Call("", part.name, arguments.isEmpty() ? "{}" : arguments));
        }
        if (calls.isEmpty() && tools.mustCall() && !truncated) {
            throw botched("called no tool, though tool_choice requires it");
        }
        return calls;
    }

    private static boolean isObject(String json) {
        try {
            return JsonMapper.shared().readTree(json).isObject();
        } catch (JacksonException e) {
            return false;
        }
    }

    private UpstreamException botched(String what) {
        return new UpstreamException(Fault.BROKEN, "the model on " + server + " " + what);
    }
}
