package dev.antiphon.thinker.generation;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.interpret.RenderResult;
import com.hubspot.jinjava.interpret.TemplateError;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.thinker.generation.RefusedException.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A model's own Jinja template for turning messages into a prompt. Thread-safe. */
final class ChatTemplate {
    private static final String TEMPLATE_FILE = "chat_template.jinja";

    /** What transformers has Jinja trim around a block. Jinjava's options for this leave some of it in. */
    private static final Pattern BLOCK_MARGINS = Pattern.compile("(?m)^[ \\t]+(?=\\{[%#])|(?<=[%#]})\\r?\\n");

    // Nesting is off, or a message could itself be run as a template.
    private final Jinjava jinja = new Jinjava(JinjavaConfig.newBuilder()
            .withLegacyOverrides(LegacyOverrides.newBuilder()
                    .withUseNaturalOperatorPrecedence(true)
                    .withUseTrimmingForNotesAndExpressions(true)
                    .build())
            .withNestedInterpretationEnabled(false)
            .build());

    private final String source;
    private final Map<String, String> specialTokens;

    ChatTemplate(String source, Map<String, String> specialTokens) {
        this.source = BLOCK_MARGINS.matcher(source).replaceAll("");
        this.specialTokens = specialTokens;
        jinja.setResourceLocator((name, _, _) -> {
            throw new IOException("a chat template cannot include " + name);
        });
    }

    static ChatTemplate read(ModelFiles files) {
        JsonNode settings = files.json("tokenizer_config.json");
        Map<String, String> specialTokens = new HashMap<>();
        for (String name : List.of("bos_token", "eos_token")) {
            JsonNode token = settings.path(name);
            specialTokens.put(name, (token.isObject() ? token.path("content") : token).asString(""));
        }
        if (files.has(TEMPLATE_FILE)) {
            try {
                return new ChatTemplate(Files.readString(files.file(TEMPLATE_FILE)), specialTokens);
            } catch (IOException e) {
                throw new ModelException("cannot read " + TEMPLATE_FILE + " of " + files.name() + ": " + e, e);
            }
        }
        if (!settings.path("chat_template").isString()) {
            throw new ModelException(files.name() + " has no chat template; choose an instruction-tuned model");
        }
        return new ChatTemplate(settings.path("chat_template").asString(), specialTokens);
    }

    /** The text of the token that ends a turn, or empty. */
    String endOfTurn() {
        return specialTokens.getOrDefault("eos_token", "");
    }

    /** As much of a later prompt as is known before the user's next message. */
    String renderBeforeNextMessage(List<Message> messages) {
        String mark = UUID.randomUUID().toString();
        String prompt = render(Stream.concat(messages.stream(), Stream.of(new Message("user", mark)))
                .toList());
        return prompt.contains(mark) ? prompt.substring(0, prompt.indexOf(mark)) : prompt;
    }

    /** The prompt after which the assistant's reply begins. */
    String render(List<Message> messages) {
        Map<String, Object> variables = new HashMap<>(specialTokens);
        variables.put("add_generation_prompt", true);
        variables.put(
                "messages",
                messages.stream()
                        .map(m -> Map.of("role", m.role(), "content", m.text()))
                        .toList());
        RenderResult result = jinja.renderForResult(source, variables);
        for (TemplateError error : result.getErrors()) {
            if (error.getSeverity() == TemplateError.ErrorType.FATAL) {
                String why = error.getMessage().lines().findFirst().orElse("");
                throw new RefusedException(Reason.INVALID, "the model's chat template refused the messages: " + why);
            }
        }
        return result.getOutput();
    }
}
