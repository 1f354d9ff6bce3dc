package dev.antiphon.picture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargePhotoTest {
    /** One of them would not fit whole. */
    @Test
    void fourPhotographsOf48MegapixelsAreDecodedAtOnceInASmallHeap(@TempDir Path folder) throws Exception {
        Path photo = Files.write(folder.resolve("photo.jpg"), Cards.drawn(8000, 6000, "jpeg"));

        Process process = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-Xmx128m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        LargePhotoTest.class.getName(),
                        photo.toString())
                .redirectErrorStream(true)
                .start();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);

        assertThat(process.waitFor()).as(said).isZero();
        Cards.assertShows(Picture.decode(Files.readAllBytes(photo)), 2048, 1536, Cards.COLOURS, 4);
    }

    /** Replaces the file with what is made of it. */
    public static void main(String[] arguments) throws IOException {
        Path photo = Path.of(arguments[0]);
        byte[] file = Files.readAllBytes(photo);
        List<CompletableFuture<byte[]>> all = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            all.add(CompletableFuture.supplyAsync(
                    () -> Picture.normalise(file, 2048), work -> new Thread(work).start()));
        }
        for (CompletableFuture<byte[]> each : all) {
            Files.write(photo, each.join());
        }
    }
}
