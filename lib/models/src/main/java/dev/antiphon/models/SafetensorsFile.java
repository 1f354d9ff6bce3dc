package dev.antiphon.models;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** One safetensors file: the length of a JSON header, the header, and the tensors' bytes. */
record SafetensorsFile(WeightFile file) {
    private static final int MAX_HEADER_BYTES = 100_000_000;

    Map<String, StoredTensor> readHeader() {
        ByteBuffer prefix = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        file.read(prefix, 0);
        long length = prefix.getLong(0);
        if (length <= 0 || length > MAX_HEADER_BYTES) {
            throw file.damaged("it does not start with a safetensors header");
        }
        long dataStart = Long.BYTES + length;
        long dataLength = file.size() - dataStart;
        if (dataLength < 0) {
            throw file.damaged("it is truncated");
        }
        ByteBuffer header = ByteBuffer.allocate((int) length);
        file.read(header, Long.BYTES);
        Map<String, StoredTensor> tensors = new HashMap<>();
        for (var entry :
                Json.parse(header.array(), "the header of " + file.path()).properties()) {
            if (!entry.getKey().equals("__metadata__")) {
                tensors.put(entry.getKey(), describe(entry.getKey(), entry.getValue(), dataStart, dataLength));
            }
        }
        return tensors;
    }

    private StoredTensor describe(String name, JsonNode entry, long dataStart, long dataLength) {
        long start = entry.path("data_offsets").path(0).asLong(-1);
        long end = entry.path("data_offsets").path(1).asLong(-1);
        List<Integer> shape = new ArrayList<>();
        entry.path("shape").forEach(size -> shape.add(size.asInt(-1)));
        if (start < 0 || end < start || shape.stream().anyMatch(size -> size < 0)) {
            throw file.damaged("the entry of " + name + " is malformed");
        }
        if (end > dataLength) {
            throw file.damaged("it is truncated");
        }
        return new StoredTensor(file, name, entry.path("dtype").asString(""), shape, dataStart + start, end - start);
    }
}
