package dev.antiphon.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.drew.imaging.jpeg.JpegProcessingException;
import com.drew.imaging.jpeg.JpegSegmentReader;
import com.drew.imaging.jpeg.JpegSegmentType;
import com.drew.lang.SequentialByteArrayReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/** Walks a file's chunks. It checks the lengths and checksums that the decoders pass over, and finds the EXIF block. */
final class Chunks {
    private static final byte[] NONE = {};
    private static final String EXIF_PREAMBLE = "Exif\0\0";
    private static final int JPEG_BASELINE_FRAME = 0xffc0;
    private static final int JPEG_EXTENDED_FRAME = 0xffc1;
    private static final int JPEG_PROGRESSIVE_FRAME = 0xffc2;
    private static final int JPEG_SCAN = 0xffda;

    private Chunks() {}

    /** The EXIF block from its TIFF header on; empty if there is none. */
    static byte[] checkAndFindExif(Format format, byte[] file) throws IOException {
        byte[] exif = switch (format) {
            case PNG -> walkPng(file);
            case WEBP -> WebpChunks.checkAndFindExif(file);
            case JPEG -> walkJpeg(file);
            case GIF -> {
                checkGif(file);
                yield NONE;
            }
            case BMP -> NONE;
        };
        return hasPreamble(exif) ? Arrays.copyOfRange(exif, EXIF_PREAMBLE.length(), exif.length) : exif;
    }

    /** A chunk is its length, its type, its data and a checksum of those two. */
    private static byte[] walkPng(byte[] file) {
        ByteBuffer bytes = ByteBuffer.wrap(file);
        byte[] exif = NONE;
        for (int at = 8; file.length - at >= 12; ) {
            int length = bytes.getInt(at);
            if (length < 0 || length > file.length - at - 12) {
                break;
            }
            String type = new String(file, at + 4, 4, ISO_8859_1);
            CRC32 checksum = new CRC32();
            checksum.update(file, at + 4, length + 4);
            // A chunk named in lower case is optional, and viewers forgive its checksum.
            if (Character.isUpperCase(type.charAt(0)) && (int) checksum.getValue() != bytes.getInt(at + 8 + length)) {
                throw Format.PNG.damaged("the checksum of the chunk at byte " + at + " is wrong");
            }
            if (type.equals("IEND")) {
                return exif;
            }
            if (type.equals("eXIf")) {
                exif = Arrays.copyOfRange(file, at + 8, at + 8 + length);
            }
            at += length + 12;
        }
        throw Format.PNG.damaged("its end is missing");
    }

    /** A block is a header, and then runs of data that each begin with their length, up to an empty one. */
    static void checkGif(byte[] file) {
        int at = afterPalette(file, 10) + 2;
        while (at < file.length && (file[at] == '!' || file[at] == ',')) {
            at = file[at] == '!' ? at + 2 : afterPalette(file, at + 9) + 1;
            while (at < file.length && file[at] != 0) {
                at += 1 + Byte.toUnsignedInt(file[at]);
            }
            at++;
        }
        if (at >= file.length) {
            throw Format.GIF.damaged("its end is missing");
        }
    }

    /** Steps over a byte of flags, and as many bytes as the palette has that it announces. */
    private static int afterPalette(byte[] file, int flags) {
        return flags + 1 + (flags < file.length && file[flags] < 0 ? 6 << (file[flags] & 7) : 0);
    }

    private static byte[] walkJpeg(byte[] file) throws IOException {
        try {
            for (byte[] segment : JpegSegmentReader.readSegments(
                            new SequentialByteArrayReader(file), List.of(JpegSegmentType.APP1))
                    .getSegments(JpegSegmentType.APP1)) {
                if (hasPreamble(segment)) {
                    return segment;
                }
            }
            return NONE;
        } catch (JpegProcessingException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Whether a JPEG comes in several scans: it is progressive, or has its colours one after another. */
    static boolean hasSeveralScans(byte[] jpeg) {
        ByteBuffer bytes = ByteBuffer.wrap(jpeg);
        int colours = 0;
        for (int at = 2; jpeg.length - at >= 10; ) {
            int marker = Short.toUnsignedInt(bytes.getShort(at));
            if (marker == JPEG_PROGRESSIVE_FRAME) {
                return true;
            } else if (marker == JPEG_SCAN) {
                return jpeg[at + 4] < colours;
            } else if (marker == JPEG_BASELINE_FRAME || marker == JPEG_EXTENDED_FRAME) {
                colours = jpeg[at + 9];
            }
            // Decoders pass over padding and stray bytes. The markers from D0 to D9 stand alone.
            boolean hasLength = marker >= 0xffc0 && marker < 0xffff && (marker < 0xffd0 || marker > 0xffd9);
            at += hasLength ? 2 + Short.toUnsignedInt(bytes.getShort(at + 2)) : 1;
        }
        return false;
    }

    private static boolean hasPreamble(byte[] block) {
        return new String(block, 0, Math.min(block.length, EXIF_PREAMBLE.length()), ISO_8859_1).equals(EXIF_PREAMBLE);
    }
}
