package dev.antiphon.thinker.generation;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A model's own Jinja template for turning messages into a prompt, given what transformers gives it. Thread-safe. */
final class ChatTemplate {
    /** Stands in a prompt where the template shows a picture. No text can spell it, as it could the model's own tag. */
    static final String PICTURE = UUID.randomUUID().toString();

    private static final String PICTURE_TAG = "<image>";
    private static final String PROCESSOR_TEMPLATE_FILE = "chat_template.json";
    private static final String TEMPLATE_FILE = "chat_template.jinja";
    private static final String TOOL_TEMPLATE_FILE = "additional_chat_templates/tool_use.jinja";

    private final Jinja plain;
    private final Jinja withTools;
    private final boolean mentionsTools;
    private final Map<String, String> specialTokens;

    /** Whether a message's content is a list of parts, and not a text. */
    private final boolean sees;

    ChatTemplate(String source, Map<String, String> specialTokens) {
        this(source, source, specialTokens, false);
    }

    /** Some models have a second template, for when tools are offered. */
    private ChatTemplate(String source, String toolSource, Map<String, String> specialTokens, boolean sees) {
        this.sees = sees;
        plain = compiled(source, sees);
        withTools = toolSource.equals(source) ? plain : compiled(toolSource, sees);
        mentionsTools = toolSource.contains("tools");
        this.specialTokens = specialTokens;
    }

    static ChatTemplate read(ModelFiles files) {
        JsonNode settings = files.json("tokenizer_config.json");
        Map<String, String> specialTokens = new HashMap<>();
        for (String name : List.of("bos_token", "eos_token")) {
            JsonNode token = settings.path(name);
            specialTokens.put(name, (token.isObject() ? token.path("content") : token).asString(""));
        }
        boolean sees = files.has("config.json") && Architecture.sees(files.json("config.json"));
        if (files.has(TEMPLATE_FILE)) {
            String source = text(files, TEMPLATE_FILE);
            String toolSource = files.has(TOOL_TEMPLATE_FILE) ? text(files, TOOL_TEMPLATE_FILE) : source;
            return new ChatTemplate(source, toolSource, specialTokens, sees);
        }
        boolean ofProcessor = sees && files.has(PROCESSOR_TEMPLATE_FILE);
        JsonNode templates = (ofProcessor ? files.json(PROCESSOR_TEMPLATE_FILE) : settings).path("chat_template");
        String source = templates
                .stringValueOpt()
                .or(() -> named(templates, "default"))
                .orElseThrow(() ->
                        new ModelException(files.name() + " has no chat template; choose an instruction-tuned model"));
        return new ChatTemplate(source, named(templates, "tool_use").orElse(source), specialTokens, sees);
    }

    /** The text of the token that ends a turn, or empty. */
    String endOfTurn() {
        return specialTokens.getOrDefault("eos_token", "");
    }

    boolean mentionsTools() {
        return mentionsTools;
    }

    /** The prompt after which the assistant's reply begins. */
    String render(List<Message> messages, List<Tools.Tool> tools) {
        Map<String, Object> variables = new HashMap<>(specialTokens);
        variables.put("add_generation_prompt", true);
        // A listener would wait for the reasoning, and then hear it.
        variables.put("enable_thinking", false);
        variables.put("messages", messages.stream().map(this::message).toList());
        if (tools.isEmpty()) {
            return plain.render(variables);
        }
        variables.put("tools", tools.stream().map(ChatTemplate::tool).toList());
        return withTools.render(variables);
    }

    private static Jinja compiled(String source, boolean sees) {
        return new Jinja(sees ? source.replace(PICTURE_TAG, PICTURE) : source);
    }

    private Map<String, Object> message(Message message) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("role", message.role());
        fields.put(
                "content",
                sees ? message.parts().stream().map(ChatTemplate::part).toList() : message.text());
        if (!message.calls().isEmpty()) {
            fields.put(
                    "tool_calls",
                    message.calls().stream().map(ChatTemplate::call).toList());
        }
        if (message.role().equals("tool")) {
            fields.put("tool_call_id", message.answeredCall());
        }
        return fields;
    }

    private static Map<String, Object> part(Part part) {
        return part instanceof Part.Text text ? Map.of("type", "text", "text", text.text()) : Map.of("type", "image");
    }

    private static Map<String, Object> call(Output.Call call) {
        Map<String, Object> fields = function(call.name(), Map.of("arguments", parsed(call.arguments())));
        fields.put("id", call.id());
        return fields;
    }

    private static Map<String, Object> tool(Tools.Tool tool) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("description", tool.description());
        details.put("parameters", parsed(tool.parameters()));
        return function(tool.name(), details);
    }

    /** In OpenAI's order, which shows in a prompt. */
    private static Map<String, Object> function(String name, Map<String, Object> details) {
        Map<String, Object> function = new LinkedHashMap<>(Map.of("name", name));
        function.putAll(details);
        Map<String, Object> fields = new LinkedHashMap<>(Map.of("type", "function"));
        fields.put("function", function);
        return fields;
    }

    /** A history may hold arguments that some model botched. They stay text. */
    private static Object parsed(String json) {
        try {
            return json.isBlank()
                    ? Map.of()
                    : Objects.requireNonNullElse(JsonMapper.shared().readValue(json, Object.class), json);
        } catch (JacksonException e) {
            return json;
        }
    }

    private static Optional<String> named(JsonNode templates, String name) {
        return templates
                .valueStream()
                .filter(template -> template.path("name").asString("").equals(name))
                .findFirst()
                .flatMap(template -> template.path("template").stringValueOpt());
    }

    private static String text(ModelFiles files, String name) {
        try {
            return Files.readString(files.file(name));
        } catch (IOException e) {
            throw new ModelException("cannot read " + name + " of " + files.name() + ": " + e, e);
        }
    }
}
