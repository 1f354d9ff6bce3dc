package dev.antiphon.thinker.generation;

import com.hubspot.jinjava.el.JinjavaInterpreterResolver;
import java.util.List;
import java.util.regex.Pattern;
import jinjava.javax.el.CompositeELResolver;
import jinjava.javax.el.ELContext;
import jinjava.javax.el.ELResolver;
import org.jspecify.annotations.Nullable;

/** The methods of Python's strings that chat templates call, and that Java's lack or mean otherwise. */
final class PythonStrings extends CompositeELResolver {
    private PythonStrings() {}

    /** Leaves all else to Jinjava's own, with its limits on what a template may reach. */
    static ELResolver resolver() {
        var resolver = new PythonStrings();
        resolver.add(JinjavaInterpreterResolver.DEFAULT_RESOLVER_READ_ONLY);
        return resolver;
    }

    @Override
    public Object invoke(ELContext context, Object base, Object method, Class<?>[] types, Object[] arguments) {
        Object result = base instanceof String text && arguments.length <= 1
                ? call(text, method.toString(), arguments.length == 0 ? null : String.valueOf(arguments[0]))
                : null;
        if (result == null) {
            return super.invoke(context, base, method, types, arguments);
        }
        context.setPropertyResolved(true);
        return result;
    }

    private static @Nullable Object call(String text, String method, @Nullable String argument) {
        return switch (method) {
            case "startswith" -> argument != null && text.startsWith(argument);
            case "endswith" -> argument != null && text.endsWith(argument);
            case "strip" -> stripEnd(stripStart(text, argument), argument);
            case "lstrip" -> stripStart(text, argument);
            case "rstrip" -> stripEnd(text, argument);
            case "split" -> argument == null ? null : List.of(text.split(Pattern.quote(argument), -1));
            default -> null;
        };
    }

    private static String stripStart(String text, @Nullable String characters) {
        int start = 0;
        while (start < text.length() && isAmong(text.charAt(start), characters)) {
            start++;
        }
        return text.substring(start);
    }

    private static String stripEnd(String text, @Nullable String characters) {
        int end = text.length();
        while (end > 0 && isAmong(text.charAt(end - 1), characters)) {
            end--;
        }
        return text.substring(0, end);
    }

    private static boolean isAmong(char character, @Nullable String characters) {
        return characters == null ? Character.isWhitespace(character) : characters.indexOf(character) >= 0;
    }
}
