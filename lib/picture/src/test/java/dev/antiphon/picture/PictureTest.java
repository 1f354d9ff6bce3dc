package dev.antiphon.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PictureTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            plain.png, true
            plain.jpg, true
            progressive.jpg, true
            palette.png, true
            opaque-alpha.png, true
            animated.png, true
            grey.png, true
            grey.jpg, true
            grey-alpha.png, true
            grey-16.png, true
            cmyk.jpg, false
            plain.webp, false
            lossless.webp, false
            animated.webp, false
            plain.gif, false
            animated.gif, false
            plain.bmp, false
            palette.bmp, false
            alpha.png, false
            alpha-palette.png, false
            alpha.webp, false
            alpha-lossless.webp, false
            turned-2.jpg, false
            turned-3.jpg, false
            turned-4.jpg, false
            turned-5.jpg, false
            turned-6.jpg, false
            turned-7.jpg, false
            turned-8.jpg, false
            turned-6.png, false
            turned-6.webp, false
            """)
    void readsTheCardHoweverItWasSaved(String name, boolean goesAsItIs) throws IOException {
        byte[] file = Cards.stored(name);
        int[] quarters = name.startsWith("grey") ? Cards.GREYS : Cards.COLOURS;
        int tolerance = name.endsWith(".jpg") || name.endsWith(".webp") ? 4 : 0;

        byte[] normal = Picture.normalise(file, 2048);

        Cards.assertShows(Picture.decode(file), 48, 32, quarters, tolerance);
        Cards.assertShows(Picture.decode(normal), 48, 32, quarters, tolerance);
        assertThat(Arrays.equals(normal, file)).isEqualTo(goesAsItIs);
        assertThat(Format.of(normal)).isIn(Format.PNG, Format.JPEG);
        assertThat(Picture.normalise(normal, 2048)).isSameAs(normal);
    }

    @Test
    void aWebpIsJudgedByItsPixelsHoweverSmallItsFile() throws IOException {
        int red = Cards.COLOURS[0];

        Cards.assertShows(Picture.decode(Cards.stored("blank.webp")), 512, 512, new int[] {red, red, red, red}, 0);
        assertThatThrownBy(() -> Picture.decode(Cards.stored("blank-huge.webp")))
                .hasMessageContaining("6000 by 4200 pixels, and the most for WebP is 25 million");
    }

    @ParameterizedTest
    @CsvSource({
        "alpha.webp, 'VP8 ', 14",
        "animated.webp, 'VP8 ', 14",
        "animated.webp, ANMF, 14",
        "animated.webp, VP8L, 9"
    })
    void aWebpMayHoldNothingLargerThanItsCanvas(String name, String type, int widthAt) throws IOException {
        byte[] file = Cards.stored(name);
        int chunk = new String(file, ISO_8859_1).indexOf(type.replace('L', ' '));
        ByteBuffer.wrap(file).put(chunk, type.getBytes(ISO_8859_1)).put(chunk + widthAt + 1, (byte) 0x3f);

        assertThatThrownBy(() -> Picture.decode(file)).hasMessageContaining("on a canvas of 48 by 32");
    }

    @Test
    void aJpegOfSeveralScansMayHaveFewerPixels() throws IOException {
        byte[] byColour = resized("plain.jpg", 0xc0, 9000, 6000);
        byColour[new String(byColour, ISO_8859_1).indexOf("\u00ff\u00da") + 4] = 1;

        assertThat(Picture.measure(resized("plain.jpg", 0xc0, 9000, 6000))).isEqualTo(new Size(9000, 6000));
        assertThat(Picture.measure(resized("progressive.jpg", 0xc2, 8192, 6144)))
                .isEqualTo(new Size(8192, 6144));
        assertThatThrownBy(() -> Picture.decode(resized("progressive.jpg", 0xc2, 9000, 6000)))
                .hasMessageContaining("the most for progressive JPEG is 52 million");
        assertThat(Chunks.hasSeveralScans(byColour)).isTrue();
    }

    private static byte[] resized(String name, int frameMarker, int width, int height) throws IOException {
        byte[] jpeg = Cards.stored(name);
        int frame = new String(jpeg, ISO_8859_1).indexOf("\u00ff" + (char) frameMarker);
        ByteBuffer.wrap(jpeg).putShort(frame + 5, (short) height).putShort(frame + 7, (short) width);
        return jpeg;
    }

    @Test
    void aSmallPictureIsDecodedWhileALargeOneHoldsTheHeap() throws IOException {
        byte[] small = Cards.stored("plain.png");

        Picture meanwhile = PictureFile.decode(
                Cards.drawn(3200, 3200, "jpeg"),
                Picture.MAX_SIDE,
                _ -> CompletableFuture.supplyAsync(() -> Picture.decode(small))
                        .orTimeout(1, TimeUnit.MINUTES)
                        .join());

        Cards.assertShows(meanwhile, 48, 32, Cards.COLOURS, 0);
    }

    @Test
    void shrinksByAveraging() throws IOException {
        BufferedImage stripes = new BufferedImage(9, 6, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < 9 * 6; i++) {
            stripes.setRGB(i % 9, i / 9, (i % 9 % 3 == 1 ? 0xf00000 : 0) | (i / 9 % 3 == 0 ? 0x00f000 : 0));
        }

        Picture small = Picture.decode(Picture.normalise(Cards.save(stripes, "png"), 6));

        // A new pixel covers one and a half old ones each way.
        assertThat(small.rgb()).hasSize(6 * 4 * 3);
        for (int i = 0; i < 6 * 4; i++) {
            assertThat(small.rgb()[3 * i] & 255).isEqualTo(80);
            assertThat(small.rgb()[3 * i + 1] & 255).isEqualTo(i / 6 % 2 == 0 ? 160 : 0);
        }
    }

    @Test
    void shrinksWhatItTurns() throws IOException {
        Picture small = Picture.decode(Picture.normalise(Cards.stored("turned-6.png"), 20));

        Cards.assertShows(small, 20, 14, Cards.COLOURS, 0);
    }

    @Test
    void shrinkingLeavesTheProcessorTheSameSizeToTile() {
        Random random = new Random(1);
        for (int i = 0; i < 100_000; i++) {
            Size size = new Size(2049 + random.nextInt(8000), 16 + random.nextInt(8000));
            size = random.nextBoolean() ? size : size.transposed();

            assertThat(asTheProcessorResizes(size.within(2048))).isEqualTo(asTheProcessorResizes(size));
        }
    }

    private static Size asTheProcessorResizes(Size size) {
        double aspect = (double) size.width() / size.height();
        int width = size.width() >= size.height() ? 2048 : (int) (2048 * aspect);
        int height = size.width() >= size.height() ? (int) (2048 / aspect) : 2048;
        return new Size(width + width % 2, height + height % 2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"plain.png", "plain.jpg", "progressive.jpg", "cmyk.jpg", "plain.webp", "plain.gif", "plain.bmp"})
    void aFileCutAnywhereIsRefused(String name) throws IOException {
        byte[] file = Cards.stored(name);
        for (int length = 20; length < file.length; length += 1 + file.length / 40) {
            byte[] cut = Arrays.copyOf(file, length);

            assertThatThrownBy(() -> Picture.decode(cut), "cut at %d", length)
                    .isInstanceOf(PictureException.class)
                    .hasMessageContaining("is cut short or damaged");
        }
    }

    @Test
    void aJpegThatLostItsMiddleIsRefused() throws IOException {
        byte[] file = Cards.drawn(640, 480, "jpeg");
        byte[] holed = Arrays.copyOf(file, file.length / 2);
        System.arraycopy(file, file.length - 2, holed, holed.length - 2, 2);

        assertThatThrownBy(() -> Picture.decode(holed)).hasMessageStartingWith("the JPEG file is cut short or damaged");
    }

    @Test
    void aPngWithAChangedByteIsRefused() throws IOException {
        byte[] file = Cards.stored("plain.png");
        file[file.length / 2] ^= 1;

        assertThatThrownBy(() -> Picture.decode(file)).hasMessageContaining("checksum");
    }

    @Test
    void whatFollowsAJpegIsIgnored() throws IOException {
        byte[] file = Cards.stored("plain.jpg");

        Cards.assertShows(Picture.decode(Arrays.copyOf(file, file.length + 999)), 48, 32, Cards.COLOURS, 4);
    }

    @Test
    void hugeDimensionsAreRefusedFromTheHeader() throws IOException {
        byte[] jpeg = resized("plain.jpg", 0xc0, 30_000, 20_000);
        byte[] bmp = Cards.stored("plain.bmp");
        ByteBuffer.wrap(bmp).order(ByteOrder.LITTLE_ENDIAN).putInt(18, 100_000).putInt(22, 2);

        assertThatThrownBy(() -> Picture.decode(jpeg)).hasMessageStartingWith("the picture is 30000 by 20000 pixels");
        assertThatThrownBy(() -> Picture.decode(bmp)).isInstanceOf(PictureException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "'', empty",
        "hello, not a PNG",
        "....ftypheic, a HEIC picture",
        "....ftypavif, an AVIF picture",
        "....ftypisom, a video",
        "<?xml version='1.0'?><svg>, an SVG drawing",
        "%PDF-1.7, a PDF document"
    })
    void otherFilesAreNamed(String start, String name) {
        assertThatThrownBy(() -> Picture.decode(start.getBytes(ISO_8859_1)))
                .isInstanceOf(PictureException.class)
                .hasMessageContaining(name);
    }
}
