package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Task;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds the calls of a strict tool to the structure of its schema: types, properties, items, enums, unions and
 * references within it. Nothing is fetched, and no pattern is run. One thread at a time.
 */
final class StrictSchema {
    /** References can form a loop, and unions can multiply the work. */
    private static final int MAX_DEPTH = 200;

    private static final int MAX_STEPS = 100_000;

    private final JsonNode root;
    private int steps;
    private String fault = "";

    StrictSchema(JsonNode root) {
        this.root = root;
    }

    /** The arguments, with null for each that the model left out and that may be null: a strict schema's optional ones. */
    String hold(Task.ToolCall call) {
        steps = 0;
        JsonNode fitted;
        try {
            fitted = fit(root, JsonMapper.shared().readTree(call.arguments()), "arguments", 0);
        } catch (JacksonException e) {
            fitted = misfit("arguments", "is not JSON");
        }
        if (fitted == null) {
            throw new ApiException(
                    HttpStatus.INTERNAL_SERVER_ERROR,
                    "stage_failed",
                    null,
                    "the model's call of '" + call.name() + "' breaks its strict schema: " + fault);
        }
        return fitted.toString();
    }

    /** Null if it does not fit. */
    private @Nullable JsonNode fit(JsonNode schema, JsonNode value, String path, int depth) {
        if (depth > MAX_DEPTH || ++steps > MAX_STEPS) {
            return misfit(path, "has a schema that is too involved to check");
        }
        if (schema.has("$ref")) {
            String reference = schema.get("$ref").asString("");
            JsonNode target = reference.equals("#") || reference.startsWith("#/")
                    ? root.at(reference.substring(1))
                    : MissingNode.getInstance();
            return target.isMissingNode()
                    ? misfit(path, "refers to " + reference + ", which is not in the schema")
                    : fit(target, value, path, depth + 1);
        }
        if (schema.has("anyOf")) {
            for (JsonNode choice : schema.get("anyOf")) {
                JsonNode fitted = fit(choice, value, path, depth + 1);
                if (fitted != null) {
                    return fitted;
                }
            }
            return misfit(path, "fits none of its choices");
        }
        JsonNode types = schema.path("type");
        if (!types.isMissingNode()
                && (types.isArray() ? types.valueStream() : Stream.of(types)).noneMatch(type -> is(value, type))) {
            return misfit(path, "is not of type " + types);
        }
        // OpenAI's way to make an enum optional leaves null out of its values.
        if (value.isNull() && !types.isMissingNode()) {
            return value;
        }
        if ((schema.has("enum") && schema.get("enum").valueStream().noneMatch(value::equals))
                || (schema.has("const") && !schema.get("const").equals(value))) {
            return misfit(path, "is not among the values allowed");
        }
        if (value.isArray()) {
            return fitArray(schema, value, path, depth);
        }
        return value.isObject() ? fitObject(schema, value, path, depth) : value;
    }

    private @Nullable JsonNode fitArray(JsonNode schema, JsonNode value, String path, int depth) {
        ArrayNode fitted = Json.object().arrayNode();
        for (JsonNode given : value) {
            JsonNode item = fit(schema.path("items"), given, path + "[" + fitted.size() + "]", depth + 1);
            if (item == null) {
                return null;
            }
            fitted.add(item);
        }
        return fitted;
    }

    private @Nullable JsonNode fitObject(JsonNode schema, JsonNode value, String path, int depth) {
        Set<String> names = new LinkedHashSet<>(value.propertyNames());
        schema.path("required").forEach(name -> names.add(name.asString("")));
        JsonNode others = schema.path("additionalProperties");
        ObjectNode fitted = Json.object();
        for (String name : names) {
            JsonNode property = schema.path("properties").path(name);
            if (property.isMissingNode() && others.equals(BooleanNode.FALSE)) {
                return misfit(path + "." + name, "is not among the properties");
            }
            JsonNode given = value.has(name) ? value.get(name) : NullNode.getInstance();
            JsonNode field = fit(property.isMissingNode() ? others : property, given, path + "." + name, depth + 1);
            if (field == null) {
                return value.has(name) ? null : misfit(path + "." + name, "is missing");
            }
            fitted.set(name, field);
        }
        return fitted;
    }

    private static boolean is(JsonNode value, JsonNode type) {
        return type.asString("").equals("integer")
                ? value.canConvertToExactIntegral()
                : value.getNodeType().name().equalsIgnoreCase(type.asString(""));
    }

    private @Nullable JsonNode misfit(String path, String why) {
        fault = path + " " + why;
        return null;
    }
}
