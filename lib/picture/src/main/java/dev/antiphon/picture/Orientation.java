package dev.antiphon.picture;

import com.drew.lang.ByteArrayReader;
import com.drew.metadata.Metadata;
import com.drew.metadata.exif.ExifDirectoryBase;
import com.drew.metadata.exif.ExifIFD0Directory;
import com.drew.metadata.exif.ExifReader;

/** EXIF's eight, in its order. Stored pixels are made upright by transposing them, and then mirroring. */
enum Orientation {
    UPRIGHT(false, false, false),
    MIRRORED(false, true, false),
    UPSIDE_DOWN(false, true, true),
    FLIPPED(false, false, true),
    TRANSPOSED(true, false, false),
    TURNED_LEFT(true, true, false),
    TRANSVERSE(true, true, true),
    TURNED_RIGHT(true, false, true);

    private final boolean transposes;
    private final boolean mirrorsX;
    private final boolean mirrorsY;

    Orientation(boolean transposes, boolean mirrorsX, boolean mirrorsY) {
        this.transposes = transposes;
        this.mirrorsX = mirrorsX;
        this.mirrorsY = mirrorsY;
    }

    /** A block that cannot be read counts for nothing, as in a viewer. */
    static Orientation of(byte[] exif) {
        if (exif.length == 0) {
            return UPRIGHT;
        }
        Metadata metadata = new Metadata();
        try {
            new ExifReader().extract(new ByteArrayReader(exif), metadata);
        } catch (RuntimeException _) {
            // A maker's own notes may be beyond the library. The orientation comes before them.
        }
        ExifIFD0Directory main = metadata.getFirstDirectoryOfType(ExifIFD0Directory.class);
        Integer tag = main == null ? null : main.getInteger(ExifDirectoryBase.TAG_ORIENTATION);
        return tag == null || tag < 1 || tag > values().length ? UPRIGHT : values()[tag - 1];
    }

    /** From stored to upright, or back. */
    Size turn(Size size) {
        return transposes ? size.transposed() : size;
    }

    /** Where a stored pixel goes in the upright picture, counted in pixels. */
    int place(int storedX, int storedY, Size upright) {
        int x = transposes ? storedY : storedX;
        int y = transposes ? storedX : storedY;
        return (mirrorsY ? upright.height() - 1 - y : y) * upright.width() + (mirrorsX ? upright.width() - 1 - x : x);
    }
}
