package dev.antiphon.gateway.api;

import java.math.BigDecimal;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One object of a request, read with errors that name the parameter. A null is an absent field. It remembers what was
 * asked for, so that {@link #refuseOthers} lets nothing be ignored by accident.
 */
final class Fields {
    private static final Pattern LANGUAGE = Pattern.compile("([a-z]{2,3})(?:[-_][a-z0-9]{2,8}){0,3}");

    private final JsonNode object;
    private final String prefix;
    private final Set<String> known = new HashSet<>();

    Fields(JsonNode object, String prefix) {
        this.object = object;
        this.prefix = prefix;
    }

    /** A copy of the whole object. */
    ObjectNode tree() {
        return (ObjectNode) object.deepCopy();
    }

    /** As in {@code messages[0].content}. */
    String param(String name) {
        return prefix + name;
    }

    Optional<JsonNode> node(String name) {
        known.add(name);
        return Optional.ofNullable(object.get(name)).filter(node -> !node.isNull());
    }

    Optional<String> string(String name) {
        return typed(name, JsonNode::isString, "a string").map(JsonNode::stringValue);
    }

    String requiredString(String name) {
        return string(name).orElseThrow(() -> ApiException.missing(param(name)));
    }

    /** @param supported what to offer instead of any other value */
    Optional<String> choice(String name, List<String> supported) {
        Optional<String> value = string(name);
        if (value.isPresent() && !supported.contains(value.get())) {
            throw unsupportedValue(name, value.get(), supported);
        }
        return value;
    }

    ApiException unsupportedValue(String name, String value, List<String> supported) {
        String shown = value.length() > 40 ? value.substring(0, 40) + "…" : value;
        return ApiException.unsupported(
                param(name), param(name) + " '" + shown + "' is not supported; use " + String.join(" or ", supported));
    }

    boolean flag(String name) {
        return typed(name, JsonNode::isBoolean, "true or false")
                .map(JsonNode::booleanValue)
                .orElse(false);
    }

    Optional<Double> number(String name, double min, double max) {
        Predicate<JsonNode> fits = node -> node.isNumber()
                && node.numberValue().doubleValue() >= min
                && node.numberValue().doubleValue() <= max;
        return typed(name, fits, "a number from " + plain(min) + " to " + plain(max))
                .map(JsonNode::doubleValue);
    }

    Optional<Long> integer(String name, long min, long max) {
        Predicate<JsonNode> fits = node -> node.isIntegralNumber()
                && node.canConvertToLong()
                && node.longValue() >= min
                && node.longValue() <= max;
        return typed(name, fits, "an integer from " + min + " to " + max).map(JsonNode::longValue);
    }

    Optional<Long> seed() {
        return integer("seed", Long.MIN_VALUE, Long.MAX_VALUE);
    }

    Optional<Fields> object(String name) {
        return typed(name, JsonNode::isObject, "an object").map(node -> new Fields(node, param(name) + "."));
    }

    Optional<List<String>> strings(String name) {
        return typed(
                        name,
                        node -> node.isArray() && node.valueStream().allMatch(JsonNode::isString),
                        "an array of strings")
                .map(array -> array.valueStream().map(JsonNode::stringValue).toList());
    }

    /** A required array that is not empty. */
    List<Fields> objects(String name) {
        Predicate<JsonNode> fits =
                node -> node.isArray() && !node.isEmpty() && node.valueStream().allMatch(JsonNode::isObject);
        JsonNode array = typed(name, fits, "an array of at least one object")
                .orElseThrow(() -> ApiException.missing(param(name)));
        return IntStream.range(0, array.size())
                .mapToObj(index -> new Fields(array.get(index), param(name) + "[" + index + "]."))
                .toList();
    }

    /** An array that may be empty or absent. */
    List<Fields> optionalObjects(String name) {
        return node(name).filter(node -> !node.isArray() || !node.isEmpty()).isPresent() ? objects(name) : List.of();
    }

    Fields requiredObject(String name) {
        return object(name).orElseThrow(() -> ApiException.missing(param(name)));
    }

    /** One without fields stands in for an absent one. */
    Fields objectOrEmpty(String name) {
        return object(name).orElseGet(() -> new Fields(Json.object(), param(name) + "."));
    }

    String requiredChoice(String name, List<String> supported) {
        return choice(name, supported).orElseThrow(() -> ApiException.missing(param(name)));
    }

    Optional<String> string(String name, int maxLength) {
        Optional<String> value = string(name);
        if (value.isPresent() && value.get().length() > maxLength) {
            throw ApiException.invalid(
                    param(name), "'" + param(name) + "' may hold at most " + maxLength + " characters");
        }
        return value;
    }

    byte[] base64(String name) {
        // The base64 command breaks its lines.
        String data = requiredString(name).replace("\n", "").replace("\r", "");
        try {
            return Base64.getDecoder().decode(data);
        } catch (IllegalArgumentException e) {
            throw ApiException.invalid(param(name), "'" + param(name) + "' is not base64: " + e.getMessage());
        }
    }

    /** An ISO 639-1 code without its region; empty if there is none. */
    String language() {
        return languageCode(string("language").orElse(""), param("language"));
    }

    static String languageCode(String tag, String param) {
        String given = tag.strip().toLowerCase(Locale.ROOT);
        Matcher code = LANGUAGE.matcher(given);
        if (!given.isEmpty() && !code.matches()) {
            throw ApiException.invalid(param, "'" + param + "' must be an ISO 639-1 code, such as en");
        }
        return given.isEmpty() ? "" : code.group(1);
    }

    /** For fields that make no difference to the reply. */
    void ignore(String... names) {
        known.addAll(List.of(names));
    }

    /** For a field that is not supported, but that clients send with a value that asks for nothing. */
    void allowOnly(String name, Predicate<JsonNode> asksForNothing) {
        if (node(name).filter(asksForNothing.negate()).isPresent()) {
            throw unsupported(name);
        }
    }

    /** Call it last. An empty string, array or object asks for nothing. */
    void refuseOthers() {
        for (String name : object.propertyNames()) {
            if (!known.contains(name)) {
                allowOnly(
                        name,
                        node -> node.isContainer()
                                ? node.isEmpty()
                                : node.isString() && node.stringValue().isEmpty());
            }
        }
    }

    private ApiException unsupported(String name) {
        return ApiException.unsupported(param(name), "'" + param(name) + "' is not supported");
    }

    private Optional<JsonNode> typed(String name, Predicate<JsonNode> fits, String expected) {
        Optional<JsonNode> node = node(name);
        if (node.isPresent() && !fits.test(node.get())) {
            throw ApiException.invalid(param(name), "'" + param(name) + "' must be " + expected);
        }
        return node;
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
