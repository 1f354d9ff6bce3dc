package dev.antiphon.talker.qwen;

import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * An object in one of a checkpoint's JSON files, whose faults are reported by file and name.
 *
 * @param path the names of the objects that it lies in, each followed by a dot
 */
record ConfigSection(String origin, String path, JsonNode json) {
    static ConfigSection of(ModelFiles files, String file) {
        var top = new ConfigSection(files.origin(file), "", files.json(file));
        if (!top.json.isObject()) {
            throw new ModelException(top.origin + " is not a JSON object");
        }
        return top;
    }

    ConfigSection section(String name) {
        return new ConfigSection(origin, path + name + ".", json.path(name));
    }

    int size(String name) {
        return whole(name, 1, Integer.MAX_VALUE);
    }

    int size(String name, int otherwise) {
        return json.hasNonNull(name) ? size(name) : otherwise;
    }

    /** A row of a table that has {@code rows}. */
    int id(String name, int rows) {
        return whole(name, 0, rows - 1);
    }

    int whole(String name, int least, int most) {
        JsonNode value = json.path(name);
        if (!value.isInt() || value.intValue() < least || value.intValue() > most) {
            throw fault(name, "a whole number from " + least + (most == Integer.MAX_VALUE ? " up" : " to " + most));
        }
        return value.intValue();
    }

    /** By their names in lower case, in the file's order. */
    Map<String, Integer> ids(String name, int rows) {
        ConfigSection ids = section(name);
        Map<String, Integer> found = new LinkedHashMap<>();
        ids.json.propertyNames().forEach(key -> found.put(key.toLowerCase(Locale.ROOT), ids.id(key, rows)));
        return found;
    }

    double positive(String name, double otherwise) {
        JsonNode value = json.path(name);
        if (json.hasNonNull(name)
                && !(value.isNumber() && value.asDouble() > 0 && value.asDouble() < Float.MAX_VALUE)) {
            throw fault(name, "a positive number");
        }
        return json.hasNonNull(name) ? value.asDouble() : otherwise;
    }

    boolean flag(String name, boolean otherwise) {
        if (json.hasNonNull(name) && !json.path(name).isBoolean()) {
            throw fault(name, "true or false");
        }
        return json.hasNonNull(name) ? json.path(name).asBoolean() : otherwise;
    }

    /** Refuses any other value, though it may be left out. */
    void expect(String name, String only) {
        if (json.hasNonNull(name) && !json.path(name).asString("").equals(only)) {
            throw fault(name, only);
        }
    }

    ModelException fault(String name, String wanted) {
        String found = json.has(name) ? json.path(name).toString() : "missing";
        return new ModelException("%s%s in %s is %s, but must be %s"
                .formatted(path, name, origin, found.length() > 40 ? found.substring(0, 40) + "…" : found, wanted));
    }
}
