package dev.antiphon.eval.gate;

import dev.antiphon.eval.UsageException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value in a YAML or JSON file, which knows its line so that a mistake in it can be named. At most one of the last
 * three components is there, and none for a key without a value.
 *
 * @param name its key, or that of its list
 * @param scalar as it was written, so that a number keeps its digits
 */
record Node(
        String file,
        int line,
        String name,
        @Nullable String scalar,
        @Nullable List<Node> items,
        @Nullable Map<String, Node> mapping) {

    UsageException wrong(String cause) {
        return new UsageException(file + ", line " + line + ": " + cause);
    }

    Map<String, Node> fields() {
        if (mapping == null) {
            throw wrong(name + " must hold keys and values");
        }
        return mapping;
    }

    Node allowing(Collection<String> keys) {
        for (Node field : fields().values()) {
            if (!keys.contains(field.name)) {
                throw field.wrong("unknown key '" + field.name + "'; the keys here are " + String.join(", ", keys));
            }
        }
        return this;
    }

    Optional<Node> find(String key) {
        return Optional.ofNullable(fields().get(key))
                .filter(field -> field.scalar != null || field.items != null || field.mapping != null);
    }

    Node get(String key) {
        return find(key).orElseThrow(() -> wrong("'" + key + "' is missing"));
    }

    /** Its key, as a value on the same line. */
    Node key() {
        return new Node(file, line, name, name, null, null);
    }

    /** A lone value stands for a list of one. */
    List<Node> list() {
        return items == null ? List.of(this) : items;
    }

    String text() {
        if (scalar == null) {
            throw wrong(name + " must be a single value");
        }
        return scalar.strip();
    }

    /** The parser's {@link UsageException} is given this file and line. */
    <T> T as(Function<String, T> parser) {
        String text = text();
        try {
            return parser.apply(text);
        } catch (UsageException e) {
            throw wrong(String.valueOf(e.getMessage()));
        }
    }

    long whole() {
        try {
            return Long.parseLong(text());
        } catch (NumberFormatException _) {
            throw wrong(name + " must be a whole number, not '" + text() + "'");
        }
    }

    int positive() {
        if (whole() < 1 || whole() > Integer.MAX_VALUE) {
            throw wrong(name + " must be from 1 to " + Integer.MAX_VALUE + ", not " + text());
        }
        return (int) whole();
    }

    boolean flag() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw wrong(name + " must be true or false, not '" + text() + "'");
        };
    }

    /** Comes before any other check, since a newer version may have keys that this one does not know. */
    Node ofVersion(int newest) {
        Node version = find("version").orElseThrow(() -> wrong("'version' is missing; the current one is " + newest));
        if (version.positive() > newest) {
            throw version.wrong("version " + version.text() + " is newer than this build reads, which is " + newest);
        }
        return this;
    }
}
