package dev.antiphon.picture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** The test card, whose quarters are red, green, blue and grey. scripts/references/pictures.py saves it. */
final class Cards {
    static final int[] COLOURS = {0xdc1e1e, 0x1eb43c, 0x1e3cdc, 0x808080};
    static final int[] GREYS = {0x575757, 0x797979, 0x454545, 0x808080};

    private Cards() {}

    static byte[] stored(String name) throws IOException {
        try (InputStream file = Cards.class.getResourceAsStream("/cards/" + name)) {
            return file.readAllBytes();
        }
    }

    static byte[] drawn(int width, int height, String format) throws IOException {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
        int[] row = new int[width];
        for (int half = 0; half < 2; half++) {
            Arrays.fill(row, 0, width / 2, COLOURS[2 * half]);
            Arrays.fill(row, width / 2, width, COLOURS[2 * half + 1]);
            int top = half * (height / 2);
            image.setRGB(0, top, width, 1, row, 0, width);
            Object pixels = image.getRaster().getDataElements(0, top, width, 1, null);
            for (int y = top; y < height; y++) {
                image.getRaster().setDataElements(0, y, width, 1, pixels);
            }
        }
        return save(image, format);
    }

    static byte[] save(BufferedImage image, String format) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        assertThat(ImageIO.write(image, format, file)).isTrue();
        return file.toByteArray();
    }

    static void assertShows(Picture picture, int width, int height, int[] quarters, int tolerance) {
        assertThat(new Size(picture.width(), picture.height())).isEqualTo(new Size(width, height));
        for (int quarter = 0; quarter < 4; quarter++) {
            int x = (1 + 2 * (quarter % 2)) * width / 4;
            int y = (1 + 2 * (quarter / 2)) * height / 4;
            for (int channel = 0; channel < 3; channel++) {
                assertThat(picture.rgb()[3 * (y * width + x) + channel] & 255)
                        .as("channel %d of quarter %d", channel, quarter)
                        .isCloseTo((quarters[quarter] >> (16 - 8 * channel)) & 255, within(tolerance));
            }
        }
    }
}
