package dev.antiphon.thinker.vision;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Shape;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import javax.imageio.ImageIO;

/** Picture files for tests. */
public final class Drawings {
    private Drawings() {}

    /** What {@code scripts/references/smolvlm.py} draws. */
    public static byte[] pattern(int width, int height) {
        var image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                image.setRGB(x, y, ((3 * x + y) & 255) << 16 | ((x * y / 7) & 255) << 8 | 255 * ((x / 9 + y / 5) % 2));
            }
        }
        return encoded(image, "png");
    }

    /** Quick to make at any size. */
    public static byte[] black(int width, int height) {
        return encoded(new BufferedImage(width, height, BufferedImage.TYPE_BYTE_BINARY), "png");
    }

    /** On a white square of 400 pixels. */
    public static byte[] shape(Color colour, Shape shape, String format) {
        var image = new BufferedImage(400, 400, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setColor(Color.WHITE);
        pen.fillRect(0, 0, image.getWidth(), image.getHeight());
        pen.setColor(colour);
        pen.fill(shape);
        pen.dispose();
        return encoded(image, format);
    }

    private static byte[] encoded(BufferedImage image, String format) {
        var file = new ByteArrayOutputStream();
        try {
            ImageIO.write(image, format, file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toByteArray();
    }
}
