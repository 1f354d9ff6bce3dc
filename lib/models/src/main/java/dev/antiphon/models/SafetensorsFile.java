package dev.antiphon.models;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * One safetensors file: the length of a JSON header, the header, and the tensors' bytes. It is read rather than
 * mapped, because mapped pages count as resident long after the weights have been packed.
 */
final class SafetensorsFile {
    private static final int MAX_HEADER_BYTES = 100_000_000;

    private final Path path;
    private final FileChannel channel;

    private SafetensorsFile(Path path, FileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    static SafetensorsFile open(Path path) {
        try {
            return new SafetensorsFile(path, FileChannel.open(path));
        } catch (IOException e) {
            throw ModelException.cannot("read " + path, e);
        }
    }

    Map<String, StoredTensor> readHeader() {
        ByteBuffer prefix = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        read(prefix, 0);
        long length = prefix.getLong(0);
        if (length <= 0 || length > MAX_HEADER_BYTES) {
            throw damaged("it does not start with a safetensors header");
        }
        long dataStart = Long.BYTES + length;
        long dataLength = path.toFile().length() - dataStart;
        if (dataLength < 0) {
            throw damaged("it is truncated");
        }
        ByteBuffer header = ByteBuffer.allocate((int) length);
        read(header, Long.BYTES);
        Map<String, StoredTensor> tensors = new HashMap<>();
        for (var entry : Json.parse(header.array(), "the header of " + path).properties()) {
            if (!entry.getKey().equals("__metadata__")) {
                tensors.put(entry.getKey(), describe(entry.getKey(), entry.getValue(), dataStart, dataLength));
            }
        }
        return tensors;
    }

    /** Fills what remains of {@code buffer}. */
    void read(ByteBuffer buffer, long position) {
        try {
            long next = position;
            while (buffer.hasRemaining()) {
                int count = channel.read(buffer, next);
                if (count < 0) {
                    throw damaged("it is truncated");
                }
                next += count;
            }
        } catch (IOException e) {
            throw ModelException.cannot("read " + path, e);
        }
    }

    void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw ModelException.cannot("close " + path, e);
        }
    }

    ModelException damaged(String reason) {
        return new ModelException(path + " is damaged: " + reason + "; delete it and fetch it again");
    }

    private StoredTensor describe(String name, JsonNode entry, long dataStart, long dataLength) {
        long start = entry.path("data_offsets").path(0).asLong(-1);
        long end = entry.path("data_offsets").path(1).asLong(-1);
        List<Integer> shape = new ArrayList<>();
        entry.path("shape").forEach(size -> shape.add(size.asInt(-1)));
        if (start < 0 || end < start || shape.stream().anyMatch(size -> size < 0)) {
            throw damaged("the entry of " + name + " is malformed");
        }
        if (end > dataLength) {
            throw damaged("it is truncated");
        }
        return new StoredTensor(this, name, entry.path("dtype").asString(""), shape, dataStart + start, end - start);
    }
}
