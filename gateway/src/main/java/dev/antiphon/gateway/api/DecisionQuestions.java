package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.Task.Question.Kind;
import dev.antiphon.gateway.turn.Task.Question.Option;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Reads the questions of one request, within the limits for all of them together. */
final class DecisionQuestions {
    // OpenAI's limits.
    private static final int MAX_QUESTIONS = 400;
    private static final int MAX_OPTIONS = 255;

    /** With the longest messages, this still fits in one gRPC message. */
    private static final int MAX_CHARACTERS = 250_000;

    private final Set<String> names = new HashSet<>();
    private long characters;

    private DecisionQuestions() {}

    static List<DecisionQuestion> parse(Fields request) {
        return between(1, MAX_QUESTIONS, request, "questions").stream()
                .map(new DecisionQuestions()::question)
                .toList();
    }

    private DecisionQuestion question(Fields question) {
        String type = question.requiredChoice("type", List.of("choice", "predicate", "score"));
        Kind kind = Kind.valueOf(type.toUpperCase(Locale.ROOT));
        String name = question.string("name").map(this::counted).orElse(null);
        if (name != null && !names.add(name)) {
            throw repeated(question.param("name"));
        }
        String instructions = filled(DecisionInput.text(question, "instructions"), question.param("instructions"));
        List<Fields> given = switch (kind) {
            case CHOICE -> between(2, MAX_OPTIONS, question, "choices");
            case SCORE -> between(2, MAX_OPTIONS, question, "levels");
            case PREDICATE -> List.of();
        };
        question.refuseOthers();
        List<JsonNode> values = values(given, kind);
        List<Option> options = new ArrayList<>();
        for (int i = 0; i < given.size(); i++) {
            String description = counted(given.get(i).string("description").orElse(""));
            given.get(i).refuseOthers();
            options.add(new Option(label(values.get(i), values), description));
        }
        return new DecisionQuestion(name, new Task.Question(kind, instructions, options), values);
    }

    private List<JsonNode> values(List<Fields> options, Kind kind) {
        String field = kind == Kind.CHOICE ? "value" : "label";
        List<JsonNode> values = new ArrayList<>();
        for (Fields option : options) {
            JsonNode value = option.node(field)
                    .filter(node -> kind == Kind.CHOICE && node.isBoolean())
                    .orElseGet(() -> StringNode.valueOf(filled(option.requiredString(field), option.param(field))));
            if (values.contains(value)) {
                throw repeated(option.param(field));
            }
            values.add(value);
        }
        return values;
    }

    /** A boolean and the string that spells it are different choices. */
    private static String label(JsonNode value, List<JsonNode> all) {
        String text = value.asString();
        return value.isBoolean() && all.contains(StringNode.valueOf(text)) ? text + " (boolean)" : text;
    }

    private String filled(String text, String param) {
        if (text.isBlank()) {
            throw ApiException.invalid(param, "'" + param + "' must not be blank");
        }
        return counted(text);
    }

    private String counted(String text) {
        characters += text.length();
        if (characters > MAX_CHARACTERS) {
            throw ApiException.tooLarge("questions", "the questions hold more than " + MAX_CHARACTERS + " characters");
        }
        return text;
    }

    private static List<Fields> between(int fewest, int most, Fields parent, String name) {
        List<Fields> items = parent.objects(name);
        if (items.size() < fewest || items.size() > most) {
            String param = parent.param(name);
            throw ApiException.invalid(param, "'%s' must hold from %d to %d items".formatted(param, fewest, most));
        }
        return items;
    }

    private static ApiException repeated(String param) {
        return ApiException.invalid(param, "'" + param + "' is the same as an earlier one");
    }
}
