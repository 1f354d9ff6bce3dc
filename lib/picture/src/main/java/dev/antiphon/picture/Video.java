package dev.antiphon.picture;

import dev.antiphon.audio.FfmpegException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Frames from a video's first picture track, evenly over its length and upright as a player shows them. */
public final class Video {
    /**
     * What one video may cost.
     *
     * @param frames the most that are taken
     * @param framesPerSecond the most that are taken of a short video
     * @param frameSide a longer frame is shrunk to this many pixels
     * @param sourcePixels a video with more in a frame is refused undecoded
     * @param time for reading it
     */
    public record Budget(int frames, double framesPerSecond, int frameSide, long sourcePixels, Duration time) {}

    /** A JPEG file, and when it is shown. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Frame(byte[] file, int timeMs) {}

    private Video() {}

    /**
     * Reads MP4, MOV, WebM, Matroska, GIF and other usual containers, which it tells apart by content. There is at least
     * one frame.
     *
     * @throws PictureException if the file is something else, is damaged, or is beyond the budget
     * @throws FfmpegException if FFmpeg is missing or busy
     */
    public static List<Frame> sample(byte[] file, Budget budget) {
        return read(file, budget, VideoFile::frames);
    }

    /** Throws as {@link #sample} does, for all that can be told without decoding a frame or knowing the budget. */
    public static void check(byte[] file) {
        read(file, new Budget(1, 1, 1, Integer.MAX_VALUE, Duration.ofMinutes(1)), VideoFile::timeline);
    }

    private interface Reading<T> {
        T from(VideoFile video) throws IOException;
    }

    private static <T> T read(byte[] file, Budget budget, Reading<T> reading) {
        if (file.length == 0) {
            throw new PictureException("the file is empty, not a video");
        }
        if (Format.GIF.begins(file)) {
            Chunks.checkGif(file);
        }
        try {
            // FFmpeg must be able to seek, since an MP4's index may come last. Only the file's owner can read it.
            Path copy = Files.createTempFile("antiphon-", ".video");
            try {
                return reading.from(new VideoFile(Files.write(copy, file), budget));
            } finally {
                Files.delete(copy);
            }
        } catch (FfmpegException e) {
            throw e.reason() == FfmpegException.Reason.NOT_INSTALLED
                    ? new FfmpegException(e.reason(), "FFmpeg is not installed, and a video cannot be read without it")
                    : e;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
