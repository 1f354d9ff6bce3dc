package dev.antiphon.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Reads the values of a GGUF header in order. No count in it is believed beyond a budget that the heap can bear. */
final class GgufInput {
    // Both are several times what a vocabulary of 150,000 tokens needs.
    private static final int MAX_BYTES = 64 << 20;
    private static final int MAX_VALUES = 2 << 20;

    private static final int ARRAY = 9;
    private static final int MAX_DEPTH = 4;
    private static final int READ_AHEAD = 1 << 16;
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final WeightFile file;
    private final long size;
    private ByteBuffer window = ByteBuffer.allocate(0);
    private long windowStart;
    private long valuesLeft = MAX_VALUES;

    GgufInput(WeightFile file) {
        this.file = file;
        this.size = file.size();
    }

    long position() {
        return windowStart + window.position();
    }

    int int32() {
        return next(Integer.BYTES).getInt();
    }

    long int64() {
        return next(Long.BYTES).getLong();
    }

    /** How many {@code things} follow, of which there may be {@code most}. */
    int count(String things, int most) {
        long count = int64();
        if (count < 0 || count > Math.min(most, valuesLeft)) {
            throw absurd(count, things);
        }
        valuesLeft -= count;
        return (int) count;
    }

    String string() {
        long length = int64();
        if (length < 0 || length > MAX_BYTES - position()) {
            throw absurd(length, "bytes in a string");
        }
        return text((int) length);
    }

    String text(int length) {
        ByteBuffer from = next(length);
        byte[] bytes = new byte[length];
        from.get(bytes);
        return new String(bytes, UTF_8);
    }

    /** A type, and then a value of it. */
    JsonNode value() {
        return value(int32(), 0);
    }

    private JsonNode value(int type, int depth) {
        return switch (type) {
            case 0 -> NODES.numberNode(Byte.toUnsignedInt(next(1).get()));
            case 1 -> NODES.numberNode((int) next(1).get());
            case 2 -> NODES.numberNode(Short.toUnsignedInt(next(2).getShort()));
            case 3 -> NODES.numberNode((int) next(2).getShort());
            case 4 -> NODES.numberNode(Integer.toUnsignedLong(int32()));
            case 5 -> NODES.numberNode(int32());
            case 6 -> NODES.numberNode(next(4).getFloat());
            case 7 -> NODES.booleanNode(next(1).get() != 0);
            case 8 -> NODES.stringNode(string());
            case ARRAY -> array(depth + 1);
            case 10, 11 -> NODES.numberNode(int64());
            case 12 -> NODES.numberNode(next(8).getDouble());
            default -> throw file.damaged("its header has a value of the unknown type " + type);
        };
    }

    private JsonNode array(int depth) {
        if (depth > MAX_DEPTH) {
            throw file.damaged("its header nests arrays too deeply");
        }
        int type = int32();
        ArrayNode array = NODES.arrayNode();
        for (int left = count("values in an array", MAX_VALUES); left > 0; left--) {
            array.add(value(type, depth));
        }
        return array;
    }

    /** The window, with at least {@code bytes} left in it. */
    private ByteBuffer next(int bytes) {
        if (window.remaining() < bytes) {
            windowStart = position();
            if (bytes > size - windowStart) {
                throw file.damaged("it is truncated within its header");
            }
            window = ByteBuffer.allocate((int) Math.min(Math.max(bytes, READ_AHEAD), size - windowStart));
            file.read(window, windowStart);
            window.flip().order(ByteOrder.LITTLE_ENDIAN);
        }
        return window;
    }

    private ModelException absurd(long count, String things) {
        return file.damaged("its header claims " + Long.toUnsignedString(count) + " " + things);
    }
}
