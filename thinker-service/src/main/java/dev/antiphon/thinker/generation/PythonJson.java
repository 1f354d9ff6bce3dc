package dev.antiphon.thinker.generation;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.filter.AdvancedFilter;
import java.util.Map;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.core.util.Separators.Spacing;
import tools.jackson.databind.json.JsonMapper;

/** The filter {@code tojson}, with the spacing of Python's {@code json.dumps}, which is what models were trained on. */
final class PythonJson implements AdvancedFilter {
    @Override
    public String getName() {
        return "tojson";
    }

    @Override
    public Object filter(Object value, JinjavaInterpreter interpreter, Object[] arguments, Map<String, Object> named) {
        boolean indented = named.get("indent") instanceof Number;
        Separators separators = Separators.createDefaultInstance()
                .withObjectNameValueSpacing(Spacing.AFTER)
                .withObjectEntrySpacing(indented ? Spacing.NONE : Spacing.AFTER)
                .withArrayElementSpacing(indented ? Spacing.NONE : Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        DefaultPrettyPrinter.Indenter indenter = named.get("indent") instanceof Number width
                ? new DefaultIndenter(" ".repeat(width.intValue()), "\n")
                : DefaultPrettyPrinter.NopIndenter.instance();
        return JsonMapper.shared()
                .writer()
                .with(new DefaultPrettyPrinter(separators)
                        .withObjectIndenter(indenter)
                        .withArrayIndenter(indenter))
                .writeValueAsString(value);
    }
}
