package dev.antiphon.thinker.vision;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;

/**
 * A picture, or one frame of a video.
 *
 * @param file a PNG or JPEG file, which is never changed
 * @param coarse whether one tile will do
 * @param cacheSalt under another, the same file is another picture to the caches
 */
@SuppressWarnings("ArrayRecordComponent") // Two are equal if they share their array, which saves hashing it again.
public record Frame(byte[] file, boolean coarse, String cacheSalt) {
    private static final byte JPEG_START = (byte) 0xFF;

    public Frame(byte[] file, boolean coarse) {
        this(file, coarse, "");
    }

    public String dataUrl() {
        String type = file.length > 0 && file[0] == JPEG_START ? "jpeg" : "png";
        return "data:image/" + type + ";base64," + Base64.getEncoder().encodeToString(file);
    }

    String sha256() {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(file));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
