package dev.antiphon.models.onnx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A protobuf message whose fields stay where they lie. protobuf-java would copy a mapped file, weights and all, onto the
 * heap. Immutable; fields that nobody asks for pass through unchanged.
 */
final class Message {
    static final Message EMPTY = new Message(List.of());

    private static final int VARINT = 0;
    private static final int FIXED_64 = 1;
    private static final int DELIMITED = 2;
    private static final int FIXED_32 = 5;

    /** {@code value} is a varint's value or else the payload's length, which is {@code bytes} and then {@code child}. */
    private record Field(int number, int wireType, long value, MemorySegment bytes, List<Field> child) {}

    private final List<Field> fields;

    private Message(List<Field> fields) {
        this.fields = fields;
    }

    /** Reads one level of fields. Throws {@link IllegalArgumentException} if they are malformed or cut short. */
    static Message parse(MemorySegment encoded) {
        List<Field> fields = new ArrayList<>();
        Cursor cursor = new Cursor(encoded);
        while (cursor.hasMore()) {
            long tag = cursor.varint();
            int wireType = (int) (tag & 7);
            long value = switch (wireType) {
                case VARINT, DELIMITED -> cursor.varint();
                case FIXED_64 -> Long.BYTES;
                case FIXED_32 -> Integer.BYTES;
                default -> throw new IllegalArgumentException("it is not in protobuf's format");
            };
            MemorySegment bytes = cursor.take(wireType == VARINT ? 0 : value);
            fields.add(new Field((int) (tag >>> 3), wireType, value, bytes, List.of()));
        }
        return new Message(fields);
    }

    /** The payloads of a repeated field. */
    List<MemorySegment> bytes(int number) {
        List<MemorySegment> payloads = new ArrayList<>();
        for (Field field : fields) {
            if (field.number == number) {
                payloads.add(field.bytes);
            }
        }
        return payloads;
    }

    List<Message> messages(int number) {
        List<Message> messages = new ArrayList<>();
        for (Field field : fields) {
            if (field.number == number) {
                messages.add(field.child.isEmpty() ? parse(field.bytes) : new Message(field.child));
            }
        }
        return messages;
    }

    List<String> strings(int number) {
        List<String> strings = new ArrayList<>();
        for (MemorySegment payload : bytes(number)) {
            strings.add(new String(payload.toArray(JAVA_BYTE), UTF_8));
        }
        return strings;
    }

    /** Empty if the field is absent. */
    String string(int number) {
        List<String> strings = strings(number);
        return strings.isEmpty() ? "" : strings.getLast();
    }

    /** A repeated integer field, packed or not. */
    List<Long> integers(int number) {
        List<Long> integers = new ArrayList<>();
        for (Field field : fields) {
            if (field.number == number && field.wireType == VARINT) {
                integers.add(field.value);
            } else if (field.number == number) {
                for (Cursor packed = new Cursor(field.bytes); packed.hasMore(); ) {
                    integers.add(packed.varint());
                }
            }
        }
        return integers;
    }

    Message without(Integer... numbers) {
        Set<Integer> dropped = Set.of(numbers);
        return new Message(
                fields.stream().filter(field -> !dropped.contains(field.number)).toList());
    }

    Message with(int number, long value) {
        return plus(List.of(new Field(number, VARINT, value, MemorySegment.NULL, List.of())));
    }

    Message with(int number, String value) {
        MemorySegment bytes = MemorySegment.ofArray(value.getBytes(UTF_8));
        return plus(List.of(new Field(number, DELIMITED, bytes.byteSize(), bytes, List.of())));
    }

    Message with(int number, Message value) {
        return with(number, List.of(value));
    }

    Message with(int number, List<Message> values) {
        return plus(values.stream()
                .map(value -> new Field(number, DELIMITED, value.size(), MemorySegment.NULL, value.fields))
                .toList());
    }

    /** The length of the encoding, in bytes. */
    long size() {
        long size = 0;
        for (Field field : fields) {
            size += varintSize((long) field.number << 3) + (field.wireType == VARINT ? 0 : field.value);
            size += field.wireType == VARINT || field.wireType == DELIMITED ? varintSize(field.value) : 0;
        }
        return size;
    }

    void writeTo(ByteBuffer out) {
        write(fields, out);
    }

    static ByteBuffer littleEndian(MemorySegment bytes) {
        return bytes.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    private Message plus(List<Field> more) {
        List<Field> all = new ArrayList<>(fields);
        all.addAll(more);
        return new Message(all);
    }

    private static void write(List<Field> fields, ByteBuffer out) {
        for (Field field : fields) {
            writeVarint((long) field.number << 3 | field.wireType, out);
            if (field.wireType == VARINT || field.wireType == DELIMITED) {
                writeVarint(field.value, out);
            }
            if (field.bytes.byteSize() > 0) {
                out.put(field.bytes.asByteBuffer());
            }
            write(field.child, out);
        }
    }

    private static void writeVarint(long value, ByteBuffer out) {
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
    }

    private static int varintSize(long value) {
        return Math.ceilDiv(Long.SIZE - Long.numberOfLeadingZeros(value | 1), 7);
    }

    private static final class Cursor {
        private final MemorySegment bytes;
        private long position;

        Cursor(MemorySegment bytes) {
            this.bytes = bytes;
        }

        boolean hasMore() {
            return position < bytes.byteSize();
        }

        long varint() {
            long value = 0;
            for (int shift = 0; ; shift += 7) {
                byte next = bytes.get(JAVA_BYTE, advance(1));
                value |= (next & 0x7fL) << shift;
                if (next >= 0) {
                    return value;
                }
            }
        }

        MemorySegment take(long length) {
            return bytes.asSlice(advance(length), length);
        }

        private long advance(long length) {
            if (length < 0 || length > bytes.byteSize() - position) {
                throw new IllegalArgumentException("it ends in the middle of a field");
            }
            position += length;
            return position - length;
        }
    }
}
