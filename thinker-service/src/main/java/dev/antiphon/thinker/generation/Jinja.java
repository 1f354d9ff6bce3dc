package dev.antiphon.thinker.generation;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.interpret.RenderResult;
import com.hubspot.jinjava.interpret.TemplateError;
import com.hubspot.jinjava.lib.exptest.IsIterableExpTest;
import dev.antiphon.thinker.generation.RefusedException.Reason;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Pattern;

/** A template, run by Jinjava as transformers runs it in Python. Thread-safe. */
final class Jinja {
    /** What transformers has Jinja trim around a block. Jinjava's options for this leave some of it in. */
    private static final Pattern BLOCK_MARGINS = Pattern.compile("(?m)^[ \\t]+(?=\\{[%#])|(?<=[%#]})\\r?\\n");

    /** It marks the assistant's text for training, and writes nothing. */
    private static final Pattern GENERATION_TAG = Pattern.compile("(\\{%-?)\\s*(end)?generation\\s*(-?%})");

    // Nesting is off, or a message could itself be run as a template.
    private final Jinjava jinjava = new Jinjava(JinjavaConfig.newBuilder()
            .withLegacyOverrides(LegacyOverrides.newBuilder()
                    .withUseNaturalOperatorPrecedence(true)
                    .withUseTrimmingForNotesAndExpressions(true)
                    .withIterateOverMapKeys(true)
                    .build())
            .withNestedInterpretationEnabled(false)
            .withElResolver(PythonStrings.resolver())
            .build());

    private final String source;

    Jinja(String source) {
        String trimmed = BLOCK_MARGINS.matcher(source).replaceAll("");
        this.source = GENERATION_TAG.matcher(trimmed)
                .replaceAll(tag -> tag.group(2) == null ? "$1 if true $3" : "$1 endif $3")
                .replace("[::-1]", "|reverse|list");
        jinjava.setResourceLocator((name, _, _) -> {
            throw new IOException("a chat template cannot include " + name);
        });
        jinjava.registerFilter(new PythonJson());
        jinjava.registerExpTest(new IsIterableExpTest() {
            @Override
            public boolean evaluate(Object value, JinjavaInterpreter interpreter, Object... arguments) {
                return value instanceof String || value instanceof Map || super.evaluate(value, interpreter, arguments);
            }
        });
    }

    String render(Map<String, Object> variables) {
        RenderResult result = jinjava.renderForResult(source, variables);
        for (TemplateError error : result.getErrors()) {
            if (error.getSeverity() == TemplateError.ErrorType.FATAL) {
                String why = error.getMessage().lines().findFirst().orElse("");
                throw new RefusedException(Reason.INVALID, "the model's chat template refused the messages: " + why);
            }
        }
        return result.getOutput();
    }
}
