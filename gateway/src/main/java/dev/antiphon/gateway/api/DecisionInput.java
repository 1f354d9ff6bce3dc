package dev.antiphon.gateway.api;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a decision is about, in the form of a chat's messages. OpenAI's {@code input} is rewritten to that form item by
 * item, so errors still point to the right one.
 *
 * @param field the request's field that held it
 */
record DecisionInput(String field, List<Fields> messages) {
    private static final List<String> TEXT_PARTS = List.of("input_text", "output_text", "input_json");

    static DecisionInput parse(Fields request) {
        if (request.node("messages").isPresent()) {
            if (request.node("input").isPresent()) {
                throw ApiException.invalid("input", "give either 'input' or 'messages', not both");
            }
            return new DecisionInput("messages", request.objects("messages"));
        }
        if (request.node("input").filter(JsonNode::isString).isPresent()) {
            ObjectNode message = Json.object().put("role", "user").put("content", request.requiredString("input"));
            return new DecisionInput("input", List.of(new Fields(message, "input.")));
        }
        Set<String> callIds = new HashSet<>();
        List<Fields> messages = new ArrayList<>();
        for (Fields item : request.objects("input")) {
            messages.add(new Fields(message(item, callIds), item.param("")));
        }
        return new DecisionInput("input", messages);
    }

    /** A required field that is a string, or parts of text or JSON. */
    static String text(Fields parent, String name) {
        return parent.node(name).filter(JsonNode::isArray).isPresent()
                ? parent.objects(name).stream().map(DecisionInput::textOf).collect(Collectors.joining("\n"))
                : parent.requiredString(name);
    }

    private static ObjectNode message(Fields item, Set<String> callIds) {
        String type = item.choice("type", List.of("message", "function_call", "function_call_output"))
                .orElse("message");
        if (type.equals("message")) {
            return withChatParts(item);
        }
        String id = item.requiredString("call_id");
        ObjectNode message = Json.object();
        if (type.equals("function_call")) {
            callIds.add(id);
            message.put("role", "assistant")
                    .putArray("tool_calls")
                    .addObject()
                    .put("id", id)
                    .putObject("function")
                    .put("name", item.requiredString("name"))
                    .put("arguments", item.requiredString("arguments"));
        } else if (callIds.contains(id)) {
            message.put("role", "tool").put("tool_call_id", id).put("content", text(item, "output"));
        } else {
            String param = item.param("call_id");
            throw ApiException.invalid(param, "'" + param + "' names no function_call before it");
        }
        item.ignore("id", "status");
        item.refuseOthers();
        return message;
    }

    /** Any other part is left for {@link ChatMessages} to read or refuse. */
    private static ObjectNode withChatParts(Fields item) {
        ObjectNode message = item.tree().remove(List.of("type", "id", "status", "phase"));
        if (message.get("content") instanceof ArrayNode content) {
            List<Fields> parts = item.optionalObjects("content");
            for (int i = 0; i < parts.size(); i++) {
                String type = parts.get(i).requiredString("type");
                if (type.equals("input_image")) {
                    content.set(i, parts.get(i).tree().put("type", "image_url"));
                } else if (TEXT_PARTS.contains(type)) {
                    content.set(i, Json.object().put("type", "text").put("text", textOf(parts.get(i))));
                }
            }
        }
        return message;
    }

    private static String textOf(Fields part) {
        return part.requiredChoice("type", TEXT_PARTS).equals("input_json")
                ? part.node("data")
                        .orElseThrow(() -> ApiException.missing(part.param("data")))
                        .toString()
                : part.requiredString("text");
    }
}
