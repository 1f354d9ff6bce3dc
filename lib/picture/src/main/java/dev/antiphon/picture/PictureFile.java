package dev.antiphon.picture;

import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import com.twelvemonkeys.imageio.util.ProgressListenerBase;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Decodes one file with ImageIO, within bounds of size, time and heap. */
final class PictureFile {
    private static final long MAX_PIXELS = 128_000_000;
    private static final int MAX_SIDE = 65_535;

    /** Its decoder holds every pixel of a lossless picture, and of any picture's alpha. */
    private static final long MAX_WEBP_PIXELS = 25_000_000;

    /** The decoder holds every sample of a JPEG of several scans, in two bytes each and outside the heap. */
    private static final long MAX_PROGRESSIVE_PIXELS = 52_000_000;

    /** Of a larger picture only every second or third pixel each way is kept, before it is shrunk by averaging. */
    private static final long MAX_DECODED_PIXELS = (long) Picture.MAX_SIDE * Picture.MAX_SIDE;

    /** For all the pictures that are being decoded. One that needs more has it alone. */
    private static final int HEAP_MEGABYTES = 128;

    /** Beside that, so that a small picture, as from a live camera, never waits for a large one. */
    private static final int RESERVE_MEGABYTES = 32;

    /** A progressive JPEG is decoded anew for each of its scans, and may have any number. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Warnings after which a decoder goes on, with grey or noise for what it could not read. */
    private static final Pattern LOSS = Pattern.compile(
            "premature end|truncated|bad huffman|instead of RST|inconsistent progression|out-of-sequence",
            Pattern.CASE_INSENSITIVE);

    private static final Semaphore HEAP = new Semaphore(HEAP_MEGABYTES);
    private static final Semaphore RESERVE = new Semaphore(RESERVE_MEGABYTES);

    static {
        System.getProperties().putIfAbsent("java.awt.headless", "true");
    }

    /** @param asStored whether the file is PNG or JPEG, and any decoder would give just this picture from it */
    record Decoded(Picture picture, Format format, boolean asStored) {}

    private interface Reading<T> {
        T of(PictureFile opened, Orientation orientation) throws IOException;
    }

    private final Format format;
    private final boolean progressive;
    private final ImageReader reader;
    private String loss = "";

    private PictureFile(byte[] file) {
        format = Format.of(file);
        progressive = format == Format.JPEG && Chunks.hasSeveralScans(file);
        reader = ImageIO.getImageReadersByFormatName(format.name()).next();
    }

    /** The heap that the picture takes stays set aside until {@code use} returns. */
    static <T> T decode(byte[] file, int longestSide, Function<Decoded, T> use) {
        return open(file, (opened, orientation) -> opened.decode(orientation, longestSide, use));
    }

    static Size measure(byte[] file) {
        return open(file, (opened, orientation) -> orientation.turn(opened.storedSize()));
    }

    private static <T> T open(byte[] file, Reading<T> reading) {
        PictureFile opened = new PictureFile(file);
        // Told its file's length, the WebP reader refuses a plain picture for being compressed too well.
        try (ImageInputStream input = opened.format == Format.WEBP
                ? new MemoryCacheImageInputStream(new ByteArrayInputStream(file))
                : new ByteArrayImageInputStream(file)) {
            Orientation orientation = Orientation.of(Chunks.checkAndFindExif(opened.format, file));
            opened.reader.setInput(input, true, true);
            return reading.of(opened, orientation);
        } catch (PictureException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // The decoders meet bad data with all kinds of exception, of which only their own say anything of use.
            throw opened.format.damaged(e instanceof IOException ? Objects.toString(e.getMessage(), "") : "");
        } finally {
            opened.reader.dispose();
        }
    }

    private Size storedSize() throws IOException {
        Size stored = new Size(reader.getWidth(0), reader.getHeight(0));
        long most = format == Format.WEBP ? MAX_WEBP_PIXELS : progressive ? MAX_PROGRESSIVE_PIXELS : MAX_PIXELS;
        if (stored.pixels() > most || stored.longSide() > MAX_SIDE) {
            throw new PictureException(
                    "the picture is " + stored + " pixels, and the most for " + (progressive ? "progressive " : "")
                            + format + " is " + most / 1_000_000 + " million, with " + MAX_SIDE + " on a side");
        }
        return stored;
    }

    private <T> T decode(Orientation orientation, int longestSide, Function<Decoded, T> use) throws IOException {
        Size stored = storedSize();
        int step = Math.max(1, (int) Math.ceil(Math.sqrt((double) stored.pixels() / MAX_DECODED_PIXELS)));
        Size kept = new Size(Math.ceilDiv(stored.width(), step), Math.ceilDiv(stored.height(), step));
        Size wanted = orientation.turn(orientation.turn(stored).within(Math.min(longestSide, kept.longSide())));
        Size shrunk = new Size(Math.min(wanted.width(), kept.width()), Math.min(wanted.height(), kept.height()));
        ImageTypeSpecifier raw = reader.getRawImageType(0);
        boolean inks = raw == null || raw.getColorModel().getColorSpace().getType() == ColorSpace.TYPE_CMYK;
        // A decoder may hold the pixels twice while it converts their colours.
        long bytes = 8 * (format == Format.WEBP ? stored : kept).pixels() + 6 * shrunk.pixels();
        int megabytes = Math.clamp(bytes >> 20, 1, HEAP_MEGABYTES);
        Semaphore heap = setAside(megabytes);
        try {
            Rows rows = new Rows(read(step));
            Picture picture = Shrinker.shrink(rows, shrunk, orientation);
            boolean changed = inks || rows.blended() || orientation != Orientation.UPRIGHT || !shrunk.equals(stored);
            return use.apply(new Decoded(picture, format, !changed && (format == Format.PNG || format == Format.JPEG)));
        } finally {
            heap.release(megabytes);
        }
    }

    /** Returns where to give them back. */
    private static Semaphore setAside(int megabytes) {
        if (HEAP.tryAcquire(megabytes)) {
            return HEAP;
        }
        Semaphore heap = megabytes <= RESERVE_MEGABYTES ? RESERVE : HEAP;
        heap.acquireUninterruptibly(megabytes);
        return heap;
    }

    private BufferedImage read(int step) throws IOException {
        reader.addIIOReadWarningListener((_, warning) -> {
            if (loss.isEmpty() && LOSS.matcher(warning).find()) {
                loss = warning;
            }
        });
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        reader.addIIOReadProgressListener(new ProgressListenerBase() {
            @Override
            public void imageProgress(ImageReader source, float percent) {
                if (System.nanoTime() - deadline > 0) {
                    throw new PictureException("the picture takes over " + PATIENCE.toSeconds() + " s to decode");
                }
            }
        });
        ImageReadParam settings = reader.getDefaultReadParam();
        settings.setSourceSubsampling(step, step, 0, 0);
        BufferedImage image = reader.read(0, settings);
        if (!loss.isEmpty()) {
            throw format.damaged(loss);
        }
        return image;
    }
}
