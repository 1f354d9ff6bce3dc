package dev.antiphon.thinker.generation;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites a template so that Jinjava reads it as Python's Jinja does. Text and string literals stay as they are. */
final class JinjaSource {
    /** What transformers has Jinja trim around a block. Jinjava's options for this leave some of it in. */
    private static final Pattern BLOCK_MARGINS = Pattern.compile("(?m)^[ \\t]+(?=\\{[%#])|(?<=[%#]})\\r?\\n");

    private static final Pattern COMMENT_OR_TAG_START = Pattern.compile("(?s)\\{#.*?#}|(\\{[{%])");
    private static final Pattern TAG_END = Pattern.compile("\\s*-?[%}]}");
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|is\\s+not\\b|not\\s+in\\b|\\[::-1]|[=!<>]=|\\w+\\(?|.");

    private enum Open {
        BRACKET,
        /** A bracket of ours: Jinjava would read {@code not a is b} as {@code (not a) is b}. */
        NEGATED,
        /** Another: it would read {@code f(a=b - 1)} as {@code f((a=b) - 1)}. */
        NAMED_ARGUMENT
    }

    private final String source;
    private final StringBuilder out = new StringBuilder();
    private final Deque<Open> open = new ArrayDeque<>();

    /** Its defaults look like named arguments, but take no brackets. */
    private boolean inMacroHead;

    private JinjaSource(String source) {
        this.source = source;
    }

    static String forJinjava(String template) {
        return new JinjaSource(BLOCK_MARGINS.matcher(template).replaceAll("")).rewrite();
    }

    private String rewrite() {
        Matcher start = COMMENT_OR_TAG_START.matcher(source);
        int at = 0;
        while (start.find(at)) {
            out.append(source, at, start.end());
            at = start.group(1) == null ? start.end() : rewriteTag(start.end());
        }
        return out.append(source, at, source.length()).toString();
    }

    /** Returns where the tag's closing mark starts. */
    private int rewriteTag(int start) {
        Matcher token = TOKEN.matcher(source);
        Matcher end = TAG_END.matcher(source);
        int at = start;
        inMacroHead = false;
        while ((open.contains(Open.BRACKET) || !end.region(at, source.length()).lookingAt()) && token.find(at)) {
            write(token.group());
            at = token.end();
        }
        close(Open.NEGATED);
        return at;
    }

    private void write(String token) {
        switch (token) {
            case "and", "or", "if", "else", "and(", "or(", ":" -> close(Open.NEGATED);
            case ",", ")", "]", "}" -> {
                close(Open.NEGATED);
                close(Open.NAMED_ARGUMENT);
                if (!token.equals(",")) {
                    open.poll();
                }
            }
            case "macro" -> inMacroHead = true;
            default -> {}
        }
        out.append(
                switch (token) {
                    // Or two of them would end the tag.
                    case "}" -> "} ";
                    case "[::-1]" -> "|reverse|list";
                    // These mark the assistant's text for training, and write nothing.
                    case "generation" -> "if true";
                    case "endgeneration" -> "endif";
                    case "raise_exception(", "strftime_now(" -> "''|" + token;
                    default -> token;
                });
        if (token.equals("not") || (token.equals("=") && open.contains(Open.BRACKET) && !inMacroHead)) {
            out.append(" (");
            open.push(token.equals("not") ? Open.NEGATED : Open.NAMED_ARGUMENT);
        } else if (token.endsWith("(") || token.equals("[") || token.equals("{")) {
            open.push(Open.BRACKET);
        }
    }

    private void close(Open kind) {
        while (open.peek() == kind) {
            open.pop();
            out.append(") ");
        }
    }
}
