package dev.antiphon.audio;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import dev.antiphon.testing.Fixtures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WavTest {
    private static final float[] SAMPLES = {0.5f, -0.25f, 0.125f};
    private static final byte[] FORMAT = format(1, 1, 8_000, 16);
    private static final byte[] DATA = chunk("data", Pcm16.toBytes(SAMPLES));

    @Test
    void decodesEveryLayoutAsSciPyDoes() throws IOException {
        List<Map<String, String>> rows = Fixtures.table("wav/expected.tsv");
        assertThat(rows).isNotEmpty();
        for (Map<String, String> row : rows) {
            String name = row.get("file");
            byte[] file = Files.readAllBytes(Fixtures.data("wav/" + name));
            Audio audio = Wav.read(file);
            assertThat(audio.sampleRate()).as(name).isEqualTo(Integer.parseInt(row.get("rate_hz")));
            assertThat(audio.samples()).as(name).hasSize(Integer.parseInt(row.get("frames")));

            WavChunks chunks = WavChunks.of(file);
            WavFormat format = WavFormat.parse(chunks.format());
            String[] expected = row.get("first_samples").split(" ", -1);
            for (int frame = 0; frame < expected.length; frame++) {
                assertThat(format.sample(chunks.data(), frame * format.channels()))
                        .as(name)
                        .isCloseTo(Float.parseFloat(expected[frame]), within(1e-6f));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 0xFFFF_FFFF, 0x7FFF_FFFF, 4_800, 4_801, 48_002})
    void aPlaceholderOrWrongLengthLosesNothing(int statedSize) {
        byte[] file = Wav.write(new Audio(new float[24_000], 24_000));
        ByteBuffer.wrap(file).order(LITTLE_ENDIAN).putInt(4, statedSize).putInt(40, statedSize);
        assertThat(Wav.read(file).seconds()).isEqualTo(1.0);
    }

    @Test
    void aStoredFileStatesTrueSizesAndAStreamStatesNone() {
        assertThat(Wav.write(new Audio(SAMPLES, 8_000))).isEqualTo(riff(FORMAT, DATA));
        ByteBuffer header = ByteBuffer.wrap(Wav.streamedHeader(8_000));
        assertThat(List.of(header.getInt(4), header.getInt(40))).containsOnly(0xFFFF_FFFF);
        assertThat(Wav.read(join(header.array(), Pcm16.toBytes(SAMPLES))).samples())
                .isEqualTo(SAMPLES);
    }

    @Test
    void chunksMayComeInAnyOrderWithOrWithoutPadding() {
        byte[] odd = chunk("note", new byte[3]);
        for (byte[] file : List.of(
                riff(DATA, FORMAT),
                riff(odd, new byte[1], FORMAT, odd, new byte[1], DATA),
                riff(odd, FORMAT, odd, DATA),
                riff(FORMAT, DATA, odd),
                join(riff(FORMAT, DATA), "TAGa title appended by a tagger".getBytes(ISO_8859_1)))) {
            assertThat(Wav.read(file).samples()).isEqualTo(SAMPLES);
        }
    }

    @Test
    void theChunkAfterEmptyAudioIsNotAudio() {
        byte[] file = riff(FORMAT, chunk("data", new byte[0]), chunk("LIST", new byte[20]));
        assertThat(Wav.read(file).samples()).isEmpty();
    }

    @Test
    void channelsAreAveragedAndAnIncompleteFrameIsDropped() {
        assertThat(Wav.read(riff(format(1, 2, 8_000, 16), DATA)).samples()).containsExactly(0.125f);
    }

    @Test
    void floatsAreMadeFiniteAndClipped() {
        ByteBuffer floats = ByteBuffer.allocate(16).order(LITTLE_ENDIAN);
        floats.putFloat(Float.NaN)
                .putFloat(Float.NEGATIVE_INFINITY)
                .putFloat(1e30f)
                .putFloat(0.5f);
        assertThat(Wav.read(riff(format(3, 1, 8_000, 32), chunk("data", floats.array())))
                        .samples())
                .containsExactly(0, 0, 1, 0.5f);
    }

    @Test
    void decodesALaw() {
        byte[] codes = HexFormat.of().parseHex("d555aa2a");
        assertThat(Wav.read(riff(format(6, 1, 8_000, 8), chunk("data", codes))).samples())
                .containsExactly(8 / 32_768f, -8 / 32_768f, 32_256 / 32_768f, -32_256 / 32_768f);
    }

    @ParameterizedTest
    @CsvSource({
        "'', empty",
        "4944330400, MP3",
        "fffb9064, MP3",
        "fff15080, AAC",
        "4f67675300, Ogg",
        "664c614300, FLAC",
        "0000002066747970, MP4",
        "1a45dfa301, WebM",
        "89504e470d0a, image",
        "68656c6c6f0a, text",
        "00010203, not audio",
        "524946460400000057415645, no fmt chunk"
    })
    void saysWhatAnotherFileIs(String hex, String named) {
        assertRefused(HexFormat.of().parseHex(hex), named);
    }

    @Test
    void saysWhatIsWrongWithAHeader() {
        assertRefused(riff(format(1, 1, 1, 16), DATA), "1 Hz");
        assertRefused(riff(format(1, 1, -1, 16), DATA), "4294967295 Hz");
        assertRefused(riff(format(1, 0, 8_000, 16), DATA), "no channels");
        assertRefused(riff(format(1, 1, 8_000, 0), DATA), "0 bits");
        assertRefused(riff(format(0x11, 1, 8_000, 4), DATA), "ADPCM");
        assertRefused(riff(FORMAT), "no data chunk");
    }

    private static void assertRefused(byte[] file, String named) {
        assertThatExceptionOfType(AudioFormatException.class)
                .isThrownBy(() -> Wav.read(file))
                .withMessageContaining(named);
    }

    private static byte[] format(int tag, int channels, int rate, int bits) {
        int frameBytes = channels * bits / 8;
        ByteBuffer body = ByteBuffer.allocate(16).order(LITTLE_ENDIAN);
        body.putShort((short) tag).putShort((short) channels).putInt(rate).putInt(rate * frameBytes);
        return chunk(
                "fmt ", body.putShort((short) frameBytes).putShort((short) bits).array());
    }

    private static byte[] riff(byte[]... chunks) {
        return chunk("RIFF", join("WAVE".getBytes(ISO_8859_1), join(chunks)));
    }

    private static byte[] chunk(String id, byte[] body) {
        byte[] size =
                ByteBuffer.allocate(4).order(LITTLE_ENDIAN).putInt(body.length).array();
        return join(id.getBytes(ISO_8859_1), size, body);
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(joined::writeBytes);
        return joined.toByteArray();
    }
}
