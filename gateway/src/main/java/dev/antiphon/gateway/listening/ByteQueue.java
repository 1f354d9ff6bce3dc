package dev.antiphon.gateway.listening;

import java.util.Arrays;

/** The latest part of a stream of bytes, addressed by position in the whole stream. */
final class ByteQueue {
    private byte[] bytes = new byte[0];
    /** The position of {@code bytes[0]}. */
    private long offset;

    private long start;
    private long end;

    long end() {
        return end;
    }

    long size() {
        return end - start;
    }

    void add(byte[] more) {
        if (end - offset + more.length > bytes.length) {
            reallocate(size() + more.length);
        }
        System.arraycopy(more, 0, bytes, (int) (end - offset), more.length);
        end += more.length;
    }

    byte[] copy(long from, long to) {
        return Arrays.copyOfRange(bytes, (int) (from - offset), (int) (to - offset));
    }

    void dropBefore(long position) {
        start = Math.clamp(position, start, end);
        if (size() < bytes.length / 4) {
            reallocate(size());
        }
    }

    private void reallocate(long needed) {
        bytes = copy(start, start + needed * 3 / 2);
        offset = start;
    }
}
