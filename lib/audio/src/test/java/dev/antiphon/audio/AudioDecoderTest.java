package dev.antiphon.audio;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.Recorder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AudioDecoderTest {
    private static final int RATE = 16_000;
    private static final Duration HOUR = Duration.ofHours(1);

    @TempDir
    Path folder;

    /** 2.5 s. */
    private Path tone;

    @BeforeEach
    void record() throws IOException {
        tone = Files.write(folder.resolve("tone.wav"), Wav.write(new Audio(Tones.sine(500, RATE, 40_000), RATE)));
    }

    @AfterEach
    void noProcessIsLeft() {
        assertThat(ProcessHandle.current().children()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void everyFormatKeepsItsLengthAndPitch(Recorder recorder) throws Exception {
        float[] heard = Pcm16.toFloats(decode(Files.readAllBytes(recorder.save(tone, folder))));

        assertThat(Tones.loudSpan(heard)).isCloseTo(40_000, within(160));
        assertThat(Tones.cycles(heard)).isCloseTo(1_250, within(5));
    }

    @Test
    void decodersLeaveRoomForSpeechAndGiveUpTheirPlaceAtTheEndOfTheFile() throws Exception {
        Path file = Recorder.FLAC.save(tone, folder);
        List<AudioDecoder> decoders = new ArrayList<>();
        try {
            while (decoders.size() < Ffmpeg.MAX_DECODERS) {
                decoders.add(AudioDecoder.open(file, RATE, HOUR));
            }
            assertThatExceptionOfType(FfmpegException.class)
                    .isThrownBy(() -> decoders.add(AudioDecoder.open(file, RATE, HOUR)))
                    .withMessageContaining("too much audio");
            assertThat(AudioEncoding.MP3.encode(new byte[RATE], RATE)).isNotEmpty();

            assertThat(decoders.getFirst().rest()).hasSize(80_000);
            decoders.add(AudioDecoder.open(file, RATE, HOUR));
            assertThat(decoders.getFirst().next()).isEmpty();
        } finally {
            for (AudioDecoder decoder : decoders) {
                decoder.close();
            }
        }
    }

    @Test
    void aVideosAudioKeepsItsTimesThroughALateStartAndAGap() throws Exception {
        Path video = Recorder.synthesise(
                "sine=r=16000:d=2,asetpts='PTS+if(lt(T,1),3,5)/TB'[out0];color=s=32x32:r=5:d=7[out1]",
                "-c:v mpeg4 -c:a pcm_s16le",
                folder.resolve("late.mkv"));
        float[] heard = Pcm16.toFloats(decode(Files.readAllBytes(video)));

        assertThat(heard.length).isCloseTo(7 * RATE, within(160));
        assertThat(Arrays.copyOf(heard, 3 * RATE - 160)).containsOnly(0f);
        assertThat(Arrays.copyOfRange(heard, 4 * RATE + 1_600, 6 * RATE)).containsOnly(0f);
    }

    @Test
    void everyWavReadInPiecesIsAsIfReadWhole() throws IOException {
        List<Map<String, String>> layouts = Fixtures.table("wav/expected.tsv");
        assertThat(layouts).isNotEmpty();
        for (Map<String, String> row : layouts) {
            assertAsIfReadWhole(Fixtures.data("wav/" + row.get("file")));
        }
        assertAsIfReadWhole(Fixtures.data("speech/LJ001-0004.wav"));
    }

    private static void assertAsIfReadWhole(Path file) throws IOException {
        Audio whole = Wav.read(Files.readAllBytes(file)).resampled(RATE);
        try (AudioDecoder decoder = AudioDecoder.open(file, RATE, HOUR)) {
            assertThat(decoder.rest()).as(file.toString()).isEqualTo(Pcm16.toBytes(whole.samples()));
        }
    }

    @Test
    void anHourOfWavComesASecondAtATimeAndMoreIsRefusedUnread() throws IOException {
        Path file = Files.write(folder.resolve("hour"), Wav.streamedHeader(48_000));
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(44 + 3_600L * 96_000);
            try (AudioDecoder decoder = AudioDecoder.open(file, RATE, HOUR)) {
                assertThat(decoder.next()).hasSizeBetween(31_000, 32_000);
            }
            sparse.setLength(sparse.length() + 2);
        }
        assertThatExceptionOfType(AudioTooLongException.class)
                .isThrownBy(() -> AudioDecoder.open(file, RATE, HOUR))
                .withMessageContaining("60 minutes");
    }

    @Test
    void aLongRecordingThatStatesNoLengthIsRefusedBeforeItIsDecoded() throws Exception {
        Path file = Recorder.WEBM.save(tone, folder);

        assertThatExceptionOfType(AudioTooLongException.class)
                .isThrownBy(() -> AudioDecoder.open(file, RATE, Duration.ofSeconds(1)));
        try (AudioDecoder decoder = AudioDecoder.open(file, RATE, Duration.ofSeconds(3))) {
            // It is closed with audio still to come.
            assertThat(decoder.next()).hasSize(32_000);
        }
    }

    @Test
    void aTinyFileCannotGrowPastTheLimit() throws Exception {
        Path silence = Recorder.synthesise(
                "anullsrc=r=8000:cl=mono:d=600",
                "-frame_size 16000 -metadata_header_padding 0",
                folder.resolve("s.flac"));
        try (AudioDecoder decoder = AudioDecoder.open(silence, RATE, Duration.ofMinutes(1))) {
            assertThatExceptionOfType(AudioTooLongException.class).isThrownBy(decoder::rest);
        }
    }

    @Test
    void aRecordingThatBrokeOffGivesWhatItHolds() throws Exception {
        for (Recorder recorder : List.of(Recorder.WEBM, Recorder.MP3)) {
            byte[] file = Files.readAllBytes(recorder.save(tone, folder));
            assertThat(decode(Arrays.copyOf(file, file.length * 2 / 3))).hasSizeBetween(40_000, 60_000);
        }
    }

    @Test
    void rawSamplesMustBeStatedAndAHeaderOutranksTheStatement() throws Exception {
        byte[] speech = Files.readAllBytes(Fixtures.data("questions/seine.wav"));
        byte[] raw = Arrays.copyOfRange(speech, 44, speech.length);
        assertRefused(raw, "not audio in a known format");
        // As an MP3 frame begins.
        raw[0] = (byte) 0xff;
        raw[1] = (byte) 0xfb;
        try (AudioDecoder stated = AudioDecoder.openRaw(raw, RATE, RATE, HOUR);
                AudioDecoder flac = AudioDecoder.openRaw(Recorder.FLAC.save(tone, folder), 24_000, RATE, HOUR)) {
            assertThat(stated.rest()).isEqualTo(raw);
            assertThat(flac.rest()).hasSize(80_000);
        }
    }

    @Test
    void saysWhyAFileCannotBeRead() throws Exception {
        byte[] m4a = Files.readAllBytes(Recorder.M4A.save(tone, folder));
        Path video = Recorder.synthesise("color=s=32x32:d=0.2", "-c:v mpeg4", folder.resolve("mute.mp4"));

        assertRefused(Arrays.copyOf(m4a, m4a.length / 2), "MP4 or M4A file is cut short or damaged: moov atom");
        assertRefused(Files.readAllBytes(video), "no audio track");
        assertRefused("<html>Not found</html>".getBytes(ISO_8859_1), "it is text");
        assertRefused(new byte[0], "empty");
    }

    @Test
    void aPlaylistNeverLeadsToAnotherFile() throws Exception {
        Path other = Files.move(Recorder.MP3.save(tone, folder), folder.resolve("other.mp3"));
        // The accent keeps it from being turned away as plain text, so it is FFmpeg that must refuse.
        String playlist = "#EXTM3U\n#é\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n" + other + "\n#EXT-X-ENDLIST\n";

        assertRefused(playlist.getBytes(ISO_8859_1), "not audio in a known format");
        assertRefused("ffconcat version 1.0\n#é\nfile other.mp3\n".getBytes(ISO_8859_1), "not audio in a known format");
    }

    private static void assertRefused(byte[] file, String reason) {
        assertThatExceptionOfType(AudioFormatException.class)
                .isThrownBy(() -> decode(file))
                .withMessageContaining(reason);
    }

    private static byte[] decode(byte[] file) throws IOException {
        try (AudioDecoder decoder = AudioDecoder.open(file, RATE, HOUR)) {
            return decoder.rest();
        }
    }
}
