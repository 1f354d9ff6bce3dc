package dev.antiphon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SightOptionsTest {
    @TempDir
    Path folder;

    @Test
    void theFilesMustFitOneRequest() throws IOException {
        Path picture = folder.resolve("dot.png");
        ImageIO.write(new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB), "png", picture.toFile());
        int room = (27 << 20) - 64 * (int) Files.size(picture);
        SightOptions options = new SightOptions();

        options.images = Collections.nCopies(64, picture);
        assertThat(options.parts(room, false)).hasSize(64);
        assertThatThrownBy(() -> options.parts(room + 1, false)).hasMessageContaining("more than the 27 MiB");

        options.images = Collections.nCopies(65, picture);
        assertThatThrownBy(() -> options.parts(0, false)).hasMessageContaining("more than 64 pictures");
    }

    @Test
    void withoutFfmpegAVideoIsLeftToAServerElsewhere() throws Exception {
        ProcessBuilder builder = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                System.getProperty("java.class.path"),
                SightOptionsTest.class.getName(),
                Files.writeString(folder.resolve("clip.mp4"), "unread").toString());
        builder.environment().put("PATH", folder.toString());
        Process java = builder.redirectErrorStream(true).start();

        assertThat(new String(java.getInputStream().readAllBytes(), UTF_8))
                .contains("1 sent", "clip.mp4: FFmpeg is not installed, and a video cannot be read")
                .doesNotContain("WAV");
        assertThat(java.waitFor()).isOne();
    }

    /** Prepares a video for a server elsewhere, and then for one of its own. */
    public static void main(String[] arguments) {
        SightOptions options = new SightOptions();
        options.videos = List.of(Path.of(arguments[0]));
        System.out.println(options.parts(0, true).size() + " sent");
        options.parts(0, false);
    }
}
