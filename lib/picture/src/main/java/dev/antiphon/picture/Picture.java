package dev.antiphon.picture;

/** Upright, opaque pixels. */
public final class Picture {
    /** A longer picture is shrunk to this. */
    public static final int MAX_SIDE = 4096;

    private final Size size;
    private final byte[] rgb;

    Picture(Size size, byte[] rgb) {
        this.size = size;
        this.rgb = rgb;
    }

    /**
     * Reads PNG, JPEG, WebP, GIF or BMP, which it tells apart by content. An animation gives its first frame, and what
     * is transparent becomes white. It waits while other large pictures are being decoded.
     *
     * @throws PictureException if the file is something else, is damaged, or has too many pixels
     */
    public static Picture decode(byte[] file) {
        return PictureFile.decode(file, MAX_SIDE, decoded -> decoded.picture());
    }

    /**
     * The upright size of a picture before any shrinking, found without decoding its pixels.
     *
     * @throws PictureException as {@link #decode} does, but for damage among the pixels
     */
    public static Size measure(byte[] file) {
        return PictureFile.measure(file);
    }

    /**
     * Checks a file as {@link #decode} does, and gives a PNG or JPEG file that needs no turning or blending and is no
     * longer than {@code longestSide}. That is the same array if the file was so already.
     */
    public static byte[] normalise(byte[] file, int longestSide) {
        return PictureFile.decode(
                file,
                longestSide,
                decoded -> decoded.asStored()
                        ? file
                        : Encoder.encode(decoded.picture(), decoded.format().isForPhotographs()));
    }

    public int width() {
        return size.width();
    }

    public int height() {
        return size.height();
    }

    /** [height][width][red, green, blue]. It is not a copy. */
    public byte[] rgb() {
        return rgb;
    }
}
