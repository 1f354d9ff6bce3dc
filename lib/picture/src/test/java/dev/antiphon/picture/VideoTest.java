package dev.antiphon.picture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.testing.Recorder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VideoTest {
    private static final Video.Budget BUDGET = new Video.Budget(4, 2, 48, 100_000, Duration.ofMinutes(1));

    /** Four seconds, in which the red of each frame is 60 times its time. */
    private static final String CLOCK = "color=s=64x32:r=%d:d=4,format=gbrp,geq=r=60*T:g=0:b=0";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-c:v mpeg4 -q 2 -bf 2 -f mp4",
                "-c:v mpeg4 -q 2 -movflags empty_moov -frag_duration 500000 -f mp4",
                "-c:v mjpeg -q 2 -f mov",
                "-c:v libvpx -qmin 0 -qmax 2 -crf 2 -b:v 1M -live 1 -f webm",
                "-c:v mpeg4 -q 2 -f avi",
                "-c:v mpeg2video -q 2 -f mpegts",
                "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse -f gif"
            })
    void takesTheMiddleOfEachSpan(String saved) throws Exception {
        List<Video.Frame> frames = Video.sample(make(CLOCK.formatted(10), saved), BUDGET);

        assertThat(frames).extracting(Video.Frame::timeMs).containsExactly(500, 1500, 2500, 3500);
        assertShowTheirTimes(frames);
    }

    @ParameterizedTest
    @CsvSource({"40, 400 1600 2400 3600", "200, 500 1500 2500 3500"})
    void aLongVideoGivesKeyFramesIfEverySpanHasOne(int keyEvery, String times) throws Exception {
        byte[] file =
                make(CLOCK.formatted(100), "-c:v mpeg4 -q 2 -bf 1 -sc_threshold 1000000000 -g " + keyEvery + " -f mp4");

        List<Video.Frame> frames = Video.sample(file, BUDGET);

        assertThat(frames).map(frame -> Integer.toString(frame.timeMs())).containsExactly(times.split(" ", -1));
        assertShowTheirTimes(frames);
    }

    @ParameterizedTest
    @ValueSource(strings = {"open-gop=1:keyint=30", "intra-refresh=1:keyint=30"})
    void keyFramesThatDoNotDecodeAloneAreNoDamage(String settings) throws Exception {
        byte[] file = make(
                "testsrc=s=128x64:r=30:d=12", "-pix_fmt yuv420p -c:v libx264 -x264-params " + settings + " -f mp4");

        assertThat(Video.sample(file, BUDGET)).extracting(Video.Frame::timeMs).containsExactly(1500, 4500, 7500, 10500);
    }

    @ParameterizedTest
    @CsvSource({"0.1, 1", "1, 2"})
    void aShortVideoGivesFewerFrames(String seconds, int count) throws Exception {
        assertThat(Video.sample(make(CLOCK.formatted(10), "-t " + seconds + " -c:v mpeg4 -f mp4"), BUDGET))
                .hasSize(count);
    }

    @Test
    void aPhoneHeldUprightGivesUprightFrames() throws Exception {
        Path lying = Files.write(folder.resolve("card.png"), Cards.drawn(96, 64, "png"));
        byte[] file = make("movie=" + lying, "-c:v mpeg4 -q 2 -f mov");
        // The track's matrix, as a phone writes it for a quarter turn clockwise.
        int matrix = new String(file, StandardCharsets.ISO_8859_1).indexOf("tkhd") + 44;
        ByteBuffer.wrap(file, matrix, 20)
                .putInt(0)
                .putInt(1 << 16)
                .putInt(0)
                .putInt(-(1 << 16))
                .putInt(0);

        Picture frame = Picture.decode(Video.sample(file, BUDGET).getFirst().file());

        int[] turned = {Cards.COLOURS[2], Cards.COLOURS[0], Cards.COLOURS[3], Cards.COLOURS[1]};
        Cards.assertShows(frame, 32, 48, turned, 12);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-c:v mpeg4 -f mp4", "-c:v mpeg4 -movflags faststart -f mp4", "-c:v libvpx -f webm", "-f gif"})
    void halfAFileIsRefused(String saved) throws Exception {
        byte[] file = make("testsrc=s=64x32:r=10:d=4", saved);

        assertRefused(Arrays.copyOf(file, file.length / 2), BUDGET, "is cut short or damaged");
    }

    @Test
    void whatIsNoVideoIsNamed() throws Exception {
        Path clip = Files.write(folder.resolve("clip.ts"), make(CLOCK.formatted(10), "-f mpegts"));
        String playlist =
                "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:4,\n" + clip + "\n#EXT-X-ENDLIST\n";

        assertRefused(playlist.getBytes(StandardCharsets.UTF_8), BUDGET, "not a video in a known format");
        assertRefused(new byte[0], BUDGET, "empty");
        assertRefused(Cards.stored("plain.png"), BUDGET, "a picture, not a video");
        assertRefused(make("sine=d=1", "-f mp4"), BUDGET, "no video track");
    }

    @Test
    void theBudgetHolds() throws Exception {
        byte[] file = make(CLOCK.formatted(10), "-c:v mpeg4 -f mp4");

        assertRefused(file, new Video.Budget(4, 2, 48, 2047, BUDGET.time()), "over 2047 pixels");
        assertRefused(file, new Video.Budget(4, 2, 48, 100, BUDGET.time()), "over 100 pixels");
        assertRefused(file, new Video.Budget(4, 2, 48, 2048, Duration.ofMillis(1)), "takes over 0.001 s");
    }

    private byte[] make(String source, String options) throws Exception {
        return Files.readAllBytes(Recorder.synthesise(source, options, folder.resolve("video")));
    }

    private static void assertShowTheirTimes(List<Video.Frame> frames) {
        for (Video.Frame frame : frames) {
            Picture picture = Picture.decode(frame.file());
            assertThat(new Size(picture.width(), picture.height())).isEqualTo(new Size(48, 24));
            assertThat(picture.rgb()[0] & 255).isCloseTo(frame.timeMs() * 60 / 1000, within(4));
        }
    }

    private static void assertRefused(byte[] file, Video.Budget budget, String words) {
        assertThatThrownBy(() -> Video.sample(file, budget))
                .isInstanceOf(PictureException.class)
                .hasMessageContaining(words);
    }
}
