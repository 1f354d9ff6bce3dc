package dev.antiphon.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Map;
import java.util.regex.Pattern;

/** The formats that are read, known by their first bytes. */
enum Format {
    PNG("PNG", "\\x89PNG"),
    JPEG("JPEG", "\\xff\\xd8\\xff"),
    WEBP("WebP", "RIFF....WEBP"),
    GIF("GIF", "GIF8[79]a"),
    BMP("BMP", "BM.{12}[\\x0c-\\x7c]\\x00{3}");

    private static final int SNIFFED_BYTES = 256;

    /** What people send in a picture's place. No two match the same file. */
    private static final Map<String, String> OTHERS = Map.of(
            "a HEIC picture", "....ftyp(hei[cxms]|hev[cx]|m[is]f1)",
            "an AVIF picture", "....ftypavi[fs]",
            "a TIFF or camera raw picture", "II\\*\\x00|MM\\x00\\*",
            "an SVG drawing", "(\\xef\\xbb\\xbf)?\\s*(<[?!].*)?<svg",
            "a PDF document", "%PDF",
            "a video or a recording", "....ftyp(iso|mp4|qt|M4|3g)|\\x1a\\x45\\xdf\\xa3|RIFF....(AVI |WAVE)");

    private final String title;
    private final String signature;

    Format(String title, String signature) {
        this.title = title;
        this.signature = signature;
    }

    static Format of(byte[] file) {
        if (file.length == 0) {
            throw new PictureException("the file is empty, not a picture");
        }
        for (Format format : values()) {
            if (format.begins(file)) {
                return format;
            }
        }
        String what = OTHERS.entrySet().stream()
                .filter(other -> begins(file, other.getValue()))
                .map(other -> other.getKey() + ", ")
                .findFirst()
                .orElse("");
        throw new PictureException("the file is " + what + "not a PNG, JPEG, WebP, GIF or BMP picture");
    }

    boolean begins(byte[] file) {
        return begins(file, signature);
    }

    private static boolean begins(byte[] file, String signature) {
        String start = new String(file, 0, Math.min(file.length, SNIFFED_BYTES), ISO_8859_1);
        return Pattern.compile(signature, Pattern.DOTALL).matcher(start).lookingAt();
    }

    boolean isForPhotographs() {
        return this == JPEG || this == WEBP;
    }

    PictureException damaged(String detail) {
        return new PictureException(
                "the " + title + " file is cut short or damaged" + (detail.isEmpty() ? "" : ": " + detail));
    }

    @Override
    public String toString() {
        return title;
    }
}
