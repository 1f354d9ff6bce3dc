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

    /** In base64 they fill a request. */
    private static final int MAX_TOTAL_BYTES = Limits.BODY_BYTES / 4 * 3;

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

    /**
     * As parts of a chat message.
     *
     * @param recordingBytes of the question, which shares the request
     * @param remote whether the server is elsewhere, and so has its own FFmpeg
     */
    List<Object> parts(int recordingBytes, boolean remote) {
        List<Path> files = files();
        if (files.size() > Limits.MEDIA_COUNT) {
            throw new CommandException("there are more than " + Limits.MEDIA_COUNT + " pictures and videos");
        }
        List<Object> parts = new ArrayList<>();
        long total = recordingBytes;
        for (Path file : files) {
            boolean image = parts.size() < images.size();
            byte[] bytes = image
                    ? read("image", file, MAX_PICTURE_BYTES, read -> Picture.normalise(read, Limits.PICTURE_SIDE))
                    : read("video", file, Limits.MEDIA_BYTES, read -> checkedVideo(read, remote));
            total += bytes.length;
            if (total > MAX_TOTAL_BYTES) {
                throw new CommandException("with " + file + ", the files come to more than the "
                        + (MAX_TOTAL_BYTES >> 20) + " MiB that fit one request; send fewer or smaller ones");
            }
            parts.add(part(image ? "image_url" : "video_url", bytes));
        }
        return parts;
    }

    private static byte[] checkedVideo(byte[] file, boolean remote) {
        try {
            Video.check(file);
        } catch (FfmpegException e) {
            if (!remote) {
                throw e;
            }
        }
        return file;
    }

    private Object part(String type, byte[] file) {
        // The gateway knows a format by its content.
        String url = "data:;base64," + Base64.getEncoder().encodeToString(file);
        return Map.of("type", type, type, Map.of("url", url, "detail", detail == null ? "auto" : detail.toString()));
    }

    private static byte[] read(String kind, Path file, int maxBytes, UnaryOperator<byte[]> prepare) {
        try (InputStream input = Files.newInputStream(file)) {
            byte[] bytes = input.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                throw new CommandException(file + " is larger than " + (maxBytes >> 20)
                        + " MiB; make a smaller copy, as with: ffmpeg -i FILE -vf scale=768:-2 small."
                        + (kind.equals("video") ? "mp4" : "jpg"));
            }
            return prepare.apply(bytes);
        } catch (PictureException | FfmpegException e) {
            throw new CommandException(file + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw CommandException.cannot("read " + file, e);
        }
    }
}
