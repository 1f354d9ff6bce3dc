package dev.antiphon.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Walks a WebP file. Its decoder reports the size of the canvas, but allocates by the sizes that are stated inside. */
final class WebpChunks {
    private static final int CANVAS_BYTES = 10;
    private static final int FRAME_HEADER_BYTES = 16;

    /** Its data runs from {@code start} up to {@code end}. */
    private record Chunk(String type, int start, int end) {}

    private final byte[] file;
    private final ByteBuffer bytes;

    private WebpChunks(byte[] file) {
        this.file = file;
        bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The EXIF block; empty if there is none. */
    static byte[] checkAndFindExif(byte[] file) {
        return new WebpChunks(file).walk();
    }

    private byte[] walk() {
        long end = 8 + Integer.toUnsignedLong(bytes.getInt(4));
        if (end > file.length) {
            throw Format.WEBP.damaged("its end is missing");
        }
        List<Chunk> chunks = chunks(12, (int) end);
        Size canvas = chunks.stream()
                .findFirst()
                .flatMap(this::size)
                .orElseThrow(() -> Format.WEBP.damaged("its header is missing"));
        byte[] exif = {};
        for (Chunk chunk : chunks) {
            requireWithin(canvas, chunk);
            if (chunk.type().equals("ANMF")) {
                chunks(chunk.start() + FRAME_HEADER_BYTES, chunk.end()).forEach(inner -> requireWithin(canvas, inner));
            } else if (chunk.type().equals("EXIF")) {
                exif = Arrays.copyOfRange(file, chunk.start(), chunk.end());
            }
        }
        return exif;
    }

    /** A chunk is its type, its length and its data, padded to an even length. Those of no interest are left out. */
    private List<Chunk> chunks(int start, int end) {
        List<Chunk> chunks = new ArrayList<>();
        for (int at = start; at < end; ) {
            int length = end - at < 8 ? -1 : bytes.getInt(at + 4);
            if (length < 0 || length > end - at - 8) {
                throw Format.WEBP.damaged("the chunk at byte " + at + " runs past its end");
            }
            Chunk chunk = new Chunk(new String(file, at, 4, ISO_8859_1), at + 8, at + 8 + length);
            if (at == start
                    || (length > 0 && chunk.type().equals("EXIF"))
                    || size(chunk).isPresent()) {
                chunks.add(chunk);
            }
            at = chunk.end() + length % 2;
        }
        return chunks;
    }

    private void requireWithin(Size canvas, Chunk chunk) {
        Size size = size(chunk).orElse(canvas);
        if (size.width() > canvas.width() || size.height() > canvas.height()) {
            throw Format.WEBP.damaged("it holds a picture of " + size + " pixels on a canvas of " + canvas);
        }
    }

    private Optional<Size> size(Chunk chunk) {
        if (chunk.type().equals("VP8X") && chunk.end() - chunk.start() != CANVAS_BYTES) {
            throw Format.WEBP.damaged("its header has the wrong length");
        }
        return switch (chunk.type()) {
            case "VP8X" -> Optional.of(new Size(1 + bits(chunk, 32, 24), 1 + bits(chunk, 56, 24)));
            case "ANMF" -> Optional.of(new Size(1 + bits(chunk, 48, 24), 1 + bits(chunk, 72, 24)));
            case "VP8 " -> Optional.of(new Size(bits(chunk, 48, 14), bits(chunk, 64, 14)));
            case "VP8L" -> Optional.of(new Size(1 + bits(chunk, 8, 14), 1 + bits(chunk, 22, 14)));
            default -> Optional.empty();
        };
    }

    /** A number in a chunk's data, from its lowest bit on. */
    private int bits(Chunk chunk, int first, int count) {
        if (Math.ceilDiv(first + count, 8) > chunk.end() - chunk.start()) {
            throw Format.WEBP.damaged("the chunk at byte " + (chunk.start() - 8) + " is too short");
        }
        int number = 0;
        for (int i = 0; i < count; i++) {
            number |= ((file[chunk.start() + (first + i) / 8] >> ((first + i) % 8)) & 1) << i;
        }
        return number;
    }
}
