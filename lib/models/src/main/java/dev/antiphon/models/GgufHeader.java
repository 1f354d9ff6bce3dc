package dev.antiphon.models;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The start of a GGUF file: its metadata, and the table of its tensors, whose bytes follow from {@code dataStart}. */
record GgufHeader(WeightFile file, JsonNode metadata, List<Entry> entries, long dataStart) {
    private static final String MAGIC = "GGUF";
    private static final int MAX_ENTRIES = 1 << 16;
    private static final int MAX_DIMENSIONS = 4;
    private static final int DEFAULT_ALIGNMENT = 32;

    /** {@code shape} has the outermost dimension first, which the file has last. */
    record Entry(String name, List<Integer> shape, int type, long offset) {}

    static GgufHeader read(WeightFile file) {
        requireMagic(file);
        var input = new GgufInput(file);
        input.text(MAGIC.length());
        int version = input.int32();
        if (version != 2 && version != 3) {
            boolean swapped = version != 0 && (version & 0xffff) == 0;
            throw new ModelException(file.path() + (swapped ? " is big-endian GGUF" : " is GGUF version " + version)
                    + "; only little-endian files of versions 2 and 3 are supported");
        }
        int tensors = input.count("tensors", MAX_ENTRIES);
        ObjectNode metadata = JsonNodeFactory.instance.objectNode();
        for (int left = input.count("metadata keys", MAX_ENTRIES); left > 0; left--) {
            metadata.set(input.string(), input.value());
        }
        List<Entry> entries = new ArrayList<>();
        while (entries.size() < tensors) {
            entries.add(entry(file, input));
        }
        int alignment = metadata.path("general.alignment").asInt(DEFAULT_ALIGNMENT);
        if (alignment <= 0) {
            throw file.damaged("its alignment is " + alignment);
        }
        return new GgufHeader(file, metadata, entries, Math.ceilDiv(input.position(), alignment) * alignment);
    }

    JsonNode get(String key) {
        return metadata.path(key);
    }

    int positive(String key) {
        int value = get(key).asInt(0);
        if (value <= 0) {
            throw refused("has no positive " + key);
        }
        return value;
    }

    int positive(String key, int ifAbsent) {
        return metadata.has(key) ? positive(key) : ifAbsent;
    }

    ModelException refused(String predicate) {
        return new ModelException(file.path() + " " + predicate);
    }

    /** By the file's own names. Each is of a type that can be read, and lies within the file. */
    Map<String, GgufTensor> tensors() {
        Map<String, GgufTensor> tensors = new LinkedHashMap<>();
        entries.forEach(entry -> tensors.put(entry.name, locate(entry)));
        return tensors;
    }

    private GgufTensor locate(Entry entry) {
        GgufType type = GgufType.of(entry.type)
                .orElseThrow(() -> refused("stores %s as %s; the supported types are %s"
                        .formatted(entry.name, GgufType.nameOfOther(entry.type), GgufType.supported())));
        if (entry.shape.size() > 2) {
            throw refused("has the tensor " + entry.name + ", which is neither a vector nor a matrix");
        }
        if (entry.shape.getLast() % type.values != 0) {
            throw file.damaged("the rows of " + entry.name + " are not whole blocks of " + type);
        }
        var tensor = new GgufTensor(file, type, entry.shape, dataStart + entry.offset, 0);
        long room = file.size() - dataStart;
        // Dividing cannot overflow, whatever the header claims.
        if (entry.offset > room || tensor.rows() > (room - entry.offset) / tensor.rowBytes()) {
            throw file.damaged("it is truncated before the end of " + entry.name);
        }
        return tensor;
    }

    private static Entry entry(WeightFile file, GgufInput input) {
        String name = input.string();
        int dimensions = input.int32();
        if (dimensions < 1 || dimensions > MAX_DIMENSIONS) {
            throw file.damaged(name + " has " + dimensions + " dimensions");
        }
        List<Integer> shape = new ArrayList<>();
        while (shape.size() < dimensions) {
            long size = input.int64();
            if (size < 1 || size > Integer.MAX_VALUE) {
                throw file.damaged(name + " has a dimension of " + size);
            }
            shape.addFirst((int) size);
        }
        var entry = new Entry(name, shape, input.int32(), input.int64());
        if (entry.offset < 0) {
            throw file.damaged("the entry of " + name + " is malformed");
        }
        return entry;
    }

    /** Names what a failed download usually leaves in the file's place. */
    private static void requireMagic(WeightFile file) {
        String start = new GgufInput(file).text((int) Math.min(file.size(), 64));
        if (start.startsWith(MAGIC)) {
            return;
        }
        String reason;
        if (start.isEmpty()) {
            reason = ": it is empty";
        } else if (start.stripLeading().startsWith("<")) {
            reason = " but a web page; download the file itself";
        } else if (start.startsWith("version https://git-lfs")) {
            reason = " but a Git LFS pointer; run 'git lfs pull'";
        } else {
            reason = "; for a model in safetensors files, name its folder";
        }
        throw new ModelException(file.path() + " is not a GGUF file" + reason);
    }
}
