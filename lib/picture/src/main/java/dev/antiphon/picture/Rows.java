package dev.antiphon.picture;

import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;

/** A decoded image's rows, as 8-bit RGB over white. */
final class Rows {
    private final BufferedImage image;
    private final int width;
    private final int[] samples;
    private final int[] argb;
    private final int[] rgb;
    private boolean blended;

    Rows(BufferedImage image) {
        this.image = image;
        width = image.getWidth();
        samples = new int[width * image.getRaster().getNumBands()];
        argb = new int[width];
        rgb = new int[width * 3];
    }

    Size size() {
        return new Size(width, image.getHeight());
    }

    /** Whether a row so far had a pixel that was not opaque. */
    boolean blended() {
        return blended;
    }

    /** [width][3], until the next call. */
    int[] read(int y) {
        ColorModel model = image.getColorModel();
        ColorSpace space = model.getColorSpace();
        if (model instanceof ComponentColorModel && (space.isCS_sRGB() || space.getType() == ColorSpace.TYPE_GRAY)) {
            readSamples(y, model);
        } else {
            image.getRGB(0, y, width, 1, argb, 0, width);
        }
        for (int x = 0; x < width; x++) {
            int alpha = argb[x] >>> 24;
            blended |= alpha != 255;
            for (int channel = 0; channel < 3; channel++) {
                int value = (argb[x] >> (16 - 8 * channel)) & 255;
                rgb[3 * x + channel] = alpha == 255 ? value : (value * alpha + 255 * (255 - alpha) + 127) / 255;
            }
        }
        return rgb;
    }

    /** {@code getRGB} is slow for these, and would brighten grey, which it takes to be linear. */
    private void readSamples(int y, ColorModel model) {
        image.getRaster().getPixels(0, y, width, 1, samples);
        int most = (1 << model.getComponentSize(0)) - 1;
        if (most != 255) {
            for (int i = 0; i < samples.length; i++) {
                samples[i] = (samples[i] * 255 + most / 2) / most;
            }
        }
        int bands = model.getNumComponents();
        int next = model.getNumColorComponents() == 1 ? 0 : 1;
        boolean hasAlpha = model.hasAlpha();
        for (int x = 0, at = 0; x < width; x++, at += bands) {
            int alpha = hasAlpha ? samples[at + bands - 1] : 255;
            argb[x] = alpha << 24 | samples[at] << 16 | samples[at + next] << 8 | samples[at + 2 * next];
        }
    }
}
