package dev.antiphon.audio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AudioEncodingTest {
    private static final int RATE = 24_000;
    /** Fills no codec's last frame. */
    private static final int SAMPLES = 7_001;

    private static final byte[] TONE = Pcm16.toBytes(Tones.sine(500, RATE, SAMPLES));

    @TempDir
    Path folder;

    @AfterEach
    void noProcessIsLeft() {
        assertThat(ProcessHandle.current().children()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void soundArrivesBeforeTheStreamEndsAndNoSampleIsLost(AudioEncoding encoding) throws Exception {
        Semaphore bytesSeen = new Semaphore(0);
        ByteArrayOutputStream sink = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int from, int count) {
                super.write(bytes, from, count);
                bytesSeen.release(count);
            }
        };
        try (AudioEncoder encoder = encoding.open(RATE, sink)) {
            // In the middle of a sample.
            encoder.write(Arrays.copyOf(TONE, 4_801));
            encoder.write(Arrays.copyOfRange(TONE, 4_801, TONE.length));
            // More than any header.
            assertThat(bytesSeen.tryAcquire(500, 60, TimeUnit.SECONDS)).isTrue();
            encoder.finish();
        }
        float[] heard = decode(encoding, sink.toByteArray());
        // A stream of MP3 or AAC cannot say how much silence its encoder put around the sound.
        boolean padded = encoding == AudioEncoding.MP3 || encoding == AudioEncoding.AAC;
        assertThat(heard.length).isBetween(SAMPLES, SAMPLES + (padded ? 2_400 : 0));
        assertThat(Tones.loudSpan(heard)).isCloseTo(SAMPLES, within(48));
    }

    @Test
    void noAudioAtAllIsStillSomethingThatPlays() throws IOException {
        for (AudioEncoding encoding : List.of(AudioEncoding.MP3, AudioEncoding.OPUS)) {
            ByteArrayOutputStream streamed = new ByteArrayOutputStream();
            try (AudioEncoder encoder = encoding.open(RATE, streamed)) {
                encoder.finish();
            }
            assertThat(decode(encoding, streamed.toByteArray())).isNotEmpty();
            assertThat(decode(encoding, encoding.encode(new byte[0], RATE))).isNotEmpty();
        }
    }

    static final class WithoutFfmpeg {
        private WithoutFfmpeg() {}

        public static void main(String[] args) {
            AudioEncoding.WAV.requireAvailable();
            System.out.println("WAV works");
            AudioEncoding.MP3.requireAvailable();
        }
    }

    @Test
    void aMissingFfmpegIsKnownBeforeThereIsAudio() throws Exception {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                WithoutFfmpeg.class.getName());
        builder.environment().put("PATH", folder.toString());
        Process java = builder.redirectErrorStream(true).start();

        assertThat(new String(java.getInputStream().readAllBytes(), UTF_8))
                .contains("WAV works", "FFmpeg is not installed");
        assertThat(java.waitFor()).isOne();
    }

    @Test
    void aPartlyFilledLastFrameIsKept() throws IOException {
        // Opus has frames of 480 samples at this rate.
        ByteArrayOutputStream sink = new ByteArrayOutputStream();
        try (AudioEncoder encoder = AudioEncoding.OPUS.open(RATE, sink)) {
            encoder.write(Arrays.copyOf(TONE, 1_000 * Pcm16.SAMPLE_BYTES));
            encoder.finish();
        }
        float[] heard = decode(AudioEncoding.OPUS, sink.toByteArray());

        assertThat(heard).hasSize(480 + 480 + 40);
        assertThat(Arrays.copyOfRange(heard, 960, 990))
                .containsExactly(Arrays.copyOfRange(Pcm16.toFloats(TONE), 960, 990), within(0.15f));
    }

    @Test
    void aWholeFileStatesItsLength() throws IOException {
        assertThat(decode(AudioEncoding.MP3, AudioEncoding.MP3.encode(TONE, RATE)))
                .hasSize(SAMPLES);
        byte[] flac = AudioEncoding.FLAC.encode(TONE, RATE);
        assertThat(ByteBuffer.wrap(flac).getInt(22)).isEqualTo(SAMPLES);
        assertThat(decode(AudioEncoding.FLAC, flac)).isEqualTo(Pcm16.toFloats(TONE));
    }

    @Test
    void aStreamedWavHasOneHeaderAndPcmHasNone() throws IOException {
        for (AudioEncoding encoding : new AudioEncoding[] {AudioEncoding.WAV, AudioEncoding.PCM}) {
            ByteArrayOutputStream sink = new ByteArrayOutputStream();
            ByteArrayOutputStream expected = new ByteArrayOutputStream();
            expected.writeBytes(encoding == AudioEncoding.WAV ? Wav.streamedHeader(RATE) : new byte[0]);
            try (AudioEncoder encoder = encoding.open(RATE, sink)) {
                assertThat(sink.size()).isZero();
                for (int i = 0; i < 3; i++) {
                    encoder.write(TONE);
                    expected.writeBytes(TONE);
                }
                encoder.finish();
            }
            assertThat(sink.toByteArray()).isEqualTo(expected.toByteArray());
        }
    }

    @Test
    void anAbandonedStreamEndsItsProcess() throws IOException {
        try (AudioEncoder encoder = AudioEncoding.MP3.open(RATE, OutputStream.nullOutputStream())) {
            encoder.write(TONE);
            assertThat(ProcessHandle.current().children()).hasSize(1);
        }
    }

    @Test
    void theSinksFailureReachesTheWriter() throws IOException {
        OutputStream gone = OutputStream.nullOutputStream();
        gone.close();
        try (AudioEncoder encoder = AudioEncoding.FLAC.open(RATE, gone)) {
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 1_000; i++) {
                            encoder.write(TONE);
                        }
                    })
                    .isInstanceOf(IOException.class)
                    .hasMessage("Stream closed");
        }
    }

    @Test
    void aProcessThatMissesItsDeadlineIsEnded() throws IOException {
        try (Ffmpeg waiting = Ffmpeg.start("-f s16le -i pipe:0 -f s16le pipe:1", Redirect.PIPE, Redirect.PIPE)) {
            assertThat(waiting.within(Duration.ofMillis(10), waiting.output()::readAllBytes))
                    .isEmpty();
            assertThatExceptionOfType(FfmpegException.class)
                    .isThrownBy(waiting::succeeded)
                    .withMessageContaining("stopped answering");
        }
    }

    private float[] decode(AudioEncoding encoding, byte[] bytes) throws IOException {
        Path file = Files.write(folder.resolve("sound"), bytes);
        try (AudioDecoder decoder = encoding == AudioEncoding.PCM
                ? AudioDecoder.openRaw(file, RATE, RATE, Duration.ofMinutes(1))
                : AudioDecoder.open(file, RATE, Duration.ofMinutes(1))) {
            return Pcm16.toFloats(decoder.rest());
        }
    }
}
