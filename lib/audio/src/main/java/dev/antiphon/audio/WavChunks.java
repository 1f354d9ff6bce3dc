package dev.antiphon.audio;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/**
 * The two chunks of a WAV file that matter, in the file's byte order. Writers that stream cannot state lengths, and
 * others state them wrongly, so the audio's length is believed only if the file ends there or another chunk follows.
 */
record WavChunks(ByteBuffer format, ByteBuffer data, int dataOffset) {
    private static final int FILE_HEADER_BYTES = 12;
    private static final int CHUNK_HEADER_BYTES = 8;
    private static final long UNKNOWN_SIZE = 0xFFFF_FFFFL;
    private static final Pattern CONTAINER = Pattern.compile("RIFF|RIFX|RF64|BW64");
    private static final Pattern CHUNK_ID = Pattern.compile("[\\w ]{4}");
    /** Believed even with a size that does not fit. The last two are tags that taggers append to any file. */
    private static final Pattern KNOWN_ID = Pattern.compile("data|LIST|id3 |ID3.|TAG.", Pattern.DOTALL);

    static boolean isWav(byte[] start) {
        ByteBuffer file = ByteBuffer.wrap(start);
        return start.length >= FILE_HEADER_BYTES
                && CONTAINER.matcher(id(file, 0)).matches()
                && id(file, 8).equals("WAVE");
    }

    static WavChunks of(byte[] bytes) {
        if (!isWav(bytes)) {
            throw FileKinds.notWav(bytes);
        }
        return of(ByteBuffer.wrap(bytes));
    }

    /** Of a file that {@link #isWav}. */
    static WavChunks of(ByteBuffer file) {
        file.order(id(file, 0).equals("RIFX") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);

        ByteBuffer format = null;
        ByteBuffer data = null;
        int dataOffset = 0;
        long rf64DataSize = UNKNOWN_SIZE;
        int at = FILE_HEADER_BYTES;
        while ((format == null || data == null) && file.limit() - at >= CHUNK_HEADER_BYTES) {
            int body = at + CHUNK_HEADER_BYTES;
            long stated = statedSize(file, at);
            int size = (int) Math.min(stated, file.limit() - body);
            switch (id(file, at)) {
                case "ds64" -> rf64DataSize = size >= 16 ? file.getLong(body + 8) : UNKNOWN_SIZE;
                case "fmt " -> format = file.slice(body, size).order(file.order());
                case "data" -> {
                    size = audioSize(file, body, stated == UNKNOWN_SIZE ? rf64DataSize : stated);
                    data = file.slice(body, size).order(file.order());
                    dataOffset = body;
                }
                default -> {}
            }
            at = nextChunk(file, body, size);
        }
        if (format == null || data == null) {
            throw new AudioFormatException(
                    "the WAV file is cut short or damaged: it has no " + (format == null ? "fmt" : "data") + " chunk");
        }
        return new WavChunks(format, data, dataOffset);
    }

    private static int audioSize(ByteBuffer file, int body, long stated) {
        int rest = file.limit() - body;
        if (stated < 0 || stated > rest) {
            return rest;
        }
        int next = nextChunk(file, body, (int) stated);
        return next >= file.limit() || startsChunk(file, next) ? (int) stated : rest;
    }

    /** A chunk of odd size should be followed by a spare byte, which some writers leave out. */
    private static int nextChunk(ByteBuffer file, int body, int size) {
        int end = body + size;
        return size % 2 == 0 || startsChunk(file, end) ? end : end + 1;
    }

    private static boolean startsChunk(ByteBuffer file, int at) {
        int room = file.limit() - at - CHUNK_HEADER_BYTES;
        return room >= 0
                && (KNOWN_ID.matcher(id(file, at)).matches()
                        || (CHUNK_ID.matcher(id(file, at)).matches() && statedSize(file, at) <= room));
    }

    private static String id(ByteBuffer file, int at) {
        return StandardCharsets.ISO_8859_1.decode(file.slice(at, 4)).toString();
    }

    private static long statedSize(ByteBuffer file, int chunk) {
        return Integer.toUnsignedLong(file.getInt(chunk + 4));
    }
}
