package dev.antiphon.cli;

import dev.antiphon.audio.FfmpegException;
import dev.antiphon.gateway.api.Limits;
import dev.antiphon.picture.Picture;
import dev.antiphon.picture.PictureException;
import dev.antiphon.picture.Video;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The pictures and videos that go with a question, which are checked before any server starts. */
final class SightOptions {
    /** For a command's own server, unless a thinker is named. */
    static final String THINKER = "HuggingFaceTB/SmolVLM-256M-Instruct";

    /** A picture is shrunk before it is sent, so its file may be larger than the server takes. */
    private static final int MAX_PICTURE_BYTES = 128 << 20;

    enum Detail {
        LOW,
        HIGH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(names = "--image", paramLabel = "FILE", description = "A picture to ask about. May be repeated.")
    List<Path> images = new ArrayList<>();

    @Option(names = "--video", paramLabel = "FILE", description = "A video to ask about. Its sound is not heard.")
    List<Path> videos = new ArrayList<>();

    @Option(
            names = "--detail",
            paramLabel = "low|high",
            description =
                    "Low is one quick look, and the default for video. High, the default for pictures, also reads small print.")
    @Nullable
    Detail detail;

    List<Path> files() {
        return Stream.concat(images.stream(), videos.stream()).toList();
    }

    /** As parts of a chat message. */
    List<Object> parts() {
        List<Object> parts = new ArrayList<>();
        for (Path image : images) {
            parts.add(part("image", image, MAX_PICTURE_BYTES, file -> Picture.normalise(file, Limits.PICTURE_SIDE)));
        }
        for (Path video : videos) {
            parts.add(part("video", video, Limits.MEDIA_BYTES, file -> {
                Video.check(file);
                return file;
            }));
        }
        return parts;
    }

    private Object part(String kind, Path file, int maxBytes, UnaryOperator<byte[]> prepare) {
        try (InputStream input = Files.newInputStream(file)) {
            byte[] bytes = input.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                throw new CommandException(file + " is larger than " + (maxBytes >> 20)
                        + " MiB; make a smaller copy, as with: ffmpeg -i FILE -vf scale=768:-2 small."
                        + (kind.equals("video") ? "mp4" : "jpg"));
            }
            // The gateway knows a format by its content.
            String url = "data:;base64," + Base64.getEncoder().encodeToString(prepare.apply(bytes));
            return Map.of(
                    "type",
                    kind + "_url",
                    kind + "_url",
                    Map.of("url", url, "detail", detail == null ? "auto" : detail.toString()));
        } catch (PictureException | FfmpegException e) {
            throw new CommandException(file + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw CommandException.cannot("read " + file, e);
        }
    }
}
