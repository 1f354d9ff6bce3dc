package dev.antiphon.talker.drain;

import dev.antiphon.engine.StopRule.Level;
import dev.antiphon.models.ModelException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The ids of a codec's first codebook that decode to silence or near it, as {@code calibrate silence} measured them.
 *
 * @param quiet those that are quiet; the silent ones count as such whether or not they are here
 */
public record SilenceTable(String codec, Set<Integer> silent, Set<Integer> quiet) {
    private static final int FORMAT_VERSION = 1;
    private static final int LARGEST_ID = 1 << 20;

    public SilenceTable {
        silent = Collections.unmodifiableSet(new TreeSet<>(silent));
        quiet = Collections.unmodifiableSet(new TreeSet<>(quiet));
    }

    /** Throws {@link ModelException} unless the file is a table that was measured for {@code codec}. */
    public static SilenceTable read(Path file, String codec) {
        String name = "the silence table " + file;
        JsonNode root;
        try (InputStream in = Files.newInputStream(file)) {
            root = JsonMapper.shared().readTree(in);
        } catch (IOException e) {
            throw ModelException.cannot("read " + name, e);
        } catch (JacksonException e) {
            throw new ModelException(name + " cannot be read as JSON: " + e.getOriginalMessage(), e);
        }
        JsonNode version = root.path("format_version");
        if (!version.isInt() || version.intValue() < 1 || !root.path("codec").isString()) {
            throw new ModelException(name + " needs a format_version and a codec; `calibrate silence` writes one");
        }
        if (version.intValue() > FORMAT_VERSION) {
            throw new ModelException("%s has format version %d, and this build reads only up to %d"
                    .formatted(name, version.intValue(), FORMAT_VERSION));
        }
        if (!root.path("codec").asString().equals(codec)) {
            throw new ModelException("%s was measured for the codec %s, but this talker's is %s"
                    .formatted(name, root.path("codec").asString(), codec));
        }
        Set<Integer> silent = ids(root, "silent_ids", name);
        if (silent.isEmpty()) {
            throw new ModelException(name + " has no silent ids, so no finished sentence could end by itself");
        }
        return new SilenceTable(codec, silent, ids(root, "quiet_ids", name));
    }

    /** The file's content, to be written as JSON. */
    public Map<String, Object> document() {
        Map<String, Object> document = new LinkedHashMap<>();
        document.put("format_version", FORMAT_VERSION);
        document.put("codec", codec);
        document.put("silent_ids", silent);
        document.put("quiet_ids", quiet);
        return document;
    }

    Level level(int id) {
        if (silent.contains(id)) {
            return Level.SILENT;
        }
        return quiet.contains(id) ? Level.QUIET : Level.LOUD;
    }

    private static Set<Integer> ids(JsonNode root, String field, String name) {
        if (!root.path(field).isArray()) {
            throw new ModelException(name + " needs a list named " + field);
        }
        Set<Integer> ids = new TreeSet<>();
        for (JsonNode id : root.path(field)) {
            if (!id.isInt() || id.intValue() < 0 || id.intValue() > LARGEST_ID) {
                throw new ModelException(name + " has " + id + " among its " + field + ", which is no codec id");
            }
            ids.add(id.intValue());
        }
        return ids;
    }
}
