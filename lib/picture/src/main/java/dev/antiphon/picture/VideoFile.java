package dev.antiphon.picture;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.antiphon.audio.Ffmpeg;
import dev.antiphon.audio.FileKinds;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * One video through FFmpeg, which gets the file as its standard input. So it never sees a name to go by, and it may read
 * only containers that hold their own pictures: a playlist would lead it to other files or hosts.
 */
final class VideoFile {
    private static final String CONTAINERS = "mov,matroska,gif,avi,mpeg,mpegts,ogg,flv,asf";

    private static final String MP4 = "video/mp4";
    private static final String MATROSKA = "video/webm";

    /** FFmpeg says so, and then exits well. */
    private static final Pattern CUT_SHORT = Pattern.compile("partial file|ended prematurely");

    /** From this version of libavformat on, {@code -vsync} is called {@code -fps_mode}. */
    private static final int FPS_MODE_VERSION = 60;

    private final Path file;
    private final String type;
    private final Video.Budget budget;
    private final long deadline;
    private final PacketList packets = new PacketList();

    VideoFile(Path file, Video.Budget budget) throws IOException {
        type = FileKinds.mediaType(file).orElse("");
        this.file = file;
        this.budget = budget;
        deadline = System.nanoTime() + budget.time().toNanos();
    }

    /** From its packets, since a stated length may be absent, as from a browser. */
    Timeline timeline() throws IOException {
        run("", "-c copy -f framecrc", output -> {
            new BufferedReader(new InputStreamReader(output, US_ASCII)).lines().forEach(packets::add);
        });
        if (packets.size.pixels() > budget.sourcePixels()) {
            throw tooManyPixels();
        }
        return packets.timeline();
    }

    List<Video.Frame> frames() throws IOException {
        // Only these say for certain when a key frame is shown.
        boolean maySkip = type.equals(MP4) || type.equals(MATROSKA);
        Timeline timeline = timeline();
        Timeline.Choice choice = timeline.choose(budget.frames(), budget.framesPerSecond(), maySkip);
        try {
            return decode(choice);
        } catch (PictureException e) {
            if (!choice.keysOnly() || System.nanoTime() - deadline >= 0) {
                throw e;
            }
            // In H.264 with open groups or a gradual refresh, what is marked as a key frame may not decode alone.
            return decode(timeline.choose(budget.frames(), budget.framesPerSecond(), false));
        }
    }

    private List<Video.Frame> decode(Timeline.Choice choice) throws IOException {
        // VP9's decoder skips nothing, so its reader must. MP4's reader would then muddle the times.
        String skipping = (type.equals(MATROSKA) ? "-discard nokey " : "") + "-skip_frame nokey ";
        List<Double> times = choice.times();
        String side = "min(" + budget.frameSide() + ",max(iw,ih))";
        String filter = "select='" + selection(times) + "',scale=w='max(1,round(" + side
                + "*min(1,dar)))':h='max(1,round(" + side + "/max(1,dar)))'";
        List<Video.Frame> frames = new ArrayList<>();
        run(
                "-xerror " + (choice.keysOnly() ? skipping : ""),
                "-filter_threads 1 -vf " + filter + " -frames:v " + times.size()
                        + (packets.libraryVersion >= FPS_MODE_VERSION ? " -fps_mode" : " -vsync")
                        + " passthrough -pix_fmt rgb24 -c:v ppm -f image2pipe",
                output -> {
                    while (frames.size() < times.size() && line(output).equals("P6")) {
                        int timeMs = (int) Math.round(1000 * times.get(frames.size()));
                        frames.add(new Video.Frame(Encoder.encode(ppm(output), true), timeMs));
                    }
                });
        if (frames.size() < times.size()) {
            throw new PictureException("the video is cut short or damaged: some of its frames cannot be decoded");
        }
        return frames;
    }

    /**
     * True of the first frame from each time on. It keeps no count, since a change of size starts the filter anew. The
     * very first frame may come late, as it does from an AVI file.
     */
    private static String selection(List<Double> times) {
        StringJoiner any = new StringJoiner("+");
        for (int i = 0; i < times.size(); i++) {
            double from = times.get(i) - 0.0004;
            double until = from + (i == 0 ? 0.5 : 0.0008);
            any.add(String.format(
                    Locale.ROOT, "gte(t,%1$.4f)*(lt(prev_t,%1$.4f)+isnan(prev_t)*lt(t,%2$.4f))", from, until));
        }
        return any.toString();
    }

    private interface Reader {
        void read(InputStream output) throws IOException;
    }

    private void run(String inputOptions, String outputOptions, Reader reader) throws IOException {
        // The decoder's own limit also holds for a size that changes midway. It counts rows with their padding.
        String arguments = inputOptions + "-protocol_whitelist file -format_whitelist " + CONTAINERS + " -max_pixels "
                + Math.min(Integer.MAX_VALUE, 2 * budget.sourcePixels())
                + " -threads 1 -an -sn -dn -i file:/dev/stdin -map 0:V:0 " + outputOptions + " pipe:1";
        try (Ffmpeg ffmpeg = Ffmpeg.startDecoder(arguments, Redirect.from(file.toFile()))) {
            ffmpeg.within(Duration.ofNanos(deadline - System.nanoTime()), () -> {
                reader.read(ffmpeg.output());
                return ffmpeg.output().read();
            });
            if (ffmpeg.isOverdue()) {
                throw new PictureException("the video takes over "
                        + budget.time().toMillis() / 1000.0 + " s to read; send a shorter or smaller one");
            }
            if (!ffmpeg.succeeded() || CUT_SHORT.matcher(ffmpeg.errors()).find()) {
                throw problem(ffmpeg);
            }
        }
    }

    private PictureException problem(Ffmpeg ffmpeg) {
        if (ffmpeg.errors().contains("exceeds specified max pixel count")) {
            return tooManyPixels();
        }
        if (ffmpeg.errors().contains("matches no streams") || (type.startsWith("audio/") && !type.endsWith("ogg"))) {
            return new PictureException("the file has no video track");
        }
        if (type.startsWith("video/") || type.equals("image/gif") || packets.libraryVersion > 0) {
            return new PictureException("the video is cut short or damaged: " + ffmpeg.firstError());
        }
        return new PictureException("the file is " + (type.startsWith("image/") ? "a picture, " : "")
                + "not a video in a known format, such as MP4, MOV, WebM or GIF");
    }

    private PictureException tooManyPixels() {
        return new PictureException("the video has over " + budget.sourcePixels() + " pixels in a frame");
    }

    /** The rest of a PPM file after its first line. One that is cut short ends in black, and FFmpeg has then failed. */
    private static Picture ppm(InputStream output) throws IOException {
        String[] sides = line(output).split(" ", -1);
        boolean whole = line(output).equals("255");
        Size size = whole ? new Size(Integer.parseInt(sides[0]), Integer.parseInt(sides[1])) : new Size(1, 1);
        byte[] rgb = new byte[Math.toIntExact(3 * size.pixels())];
        output.readNBytes(rgb, 0, rgb.length);
        return new Picture(size, rgb);
    }

    private static String line(InputStream output) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = output.read(); next >= 0 && next != '\n'; next = output.read()) {
            line.append((char) next);
        }
        return line.toString();
    }
}
