package dev.antiphon.thinker.generation;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.interpret.InterpretException;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.interpret.RenderResult;
import com.hubspot.jinjava.interpret.TemplateError;
import com.hubspot.jinjava.lib.exptest.IsIterableExpTest;
import com.hubspot.jinjava.lib.filter.Filter;
import com.hubspot.jinjava.objects.date.StrftimeFormatter;
import dev.antiphon.thinker.generation.RefusedException.Reason;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A template, run by Jinjava as transformers runs it in Python. Thread-safe. */
final class Jinja {
    /** One of transformers' functions, which {@link JinjaSource} turns into a filter. */
    private record Function(String name, UnaryOperator<String> body) implements Filter {
        @Override
        public String getName() {
            return name;
        }

        @Override
        public Object filter(Object nothing, JinjavaInterpreter interpreter, String... arguments) {
            return body.apply(arguments[0]);
        }
    }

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
        this.source = JinjaSource.forJinjava(source);
        jinjava.setResourceLocator((name, _, _) -> {
            throw new IOException("a chat template cannot include " + name);
        });
        jinjava.registerFilter(new PythonJson());
        jinjava.registerFilter(new Function(
                "strftime_now", format -> StrftimeFormatter.format(ZonedDateTime.now(ZoneId.systemDefault()), format)));
        jinjava.registerFilter(new Function("raise_exception", message -> {
            throw new InterpretException(message);
        }));
        // Templates ask whether it is defined.
        jinjava.getGlobalContext().put("strftime_now", true);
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
                String why = error.getMessage()
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replace(InterpretException.class.getName() + ": ", "");
                throw new RefusedException(Reason.INVALID, "the model's chat template refused the messages: " + why);
            }
        }
        return result.getOutput();
    }
}
