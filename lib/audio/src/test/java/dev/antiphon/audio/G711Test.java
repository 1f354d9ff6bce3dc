package dev.antiphon.audio;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected values are those of Python 3.11's {@code audioop}. */
class G711Test {
    @ParameterizedTest
    @CsvSource({"MU_LAW, 0x3b7c3a3e, 0x0c847a9f", "A_LAW, 0x9133796e, 0x9d764657"})
    void everySampleAndEveryCodeEqualTheReference(G711 law, long encodedCrc, long decodedCrc) {
        float[] samples = new float[1 << 16];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = (i - 32_768) / 32_768f;
        }
        byte[] codes = new byte[1 << 8];
        for (int i = 0; i < codes.length; i++) {
            codes[i] = (byte) i;
        }
        assertThat(crc(law.toBytes(samples))).isEqualTo(encodedCrc);
        assertThat(crc(Pcm16.toBytes(law.toFloats(codes)))).isEqualTo(decodedCrc);
    }

    @Test
    void whatIsOutOfRangeIsClippedOrSilent() {
        float[] samples = {9, -9, Float.NaN};
        assertThat(G711.MU_LAW.toBytes(samples)).containsExactly(0x80, 0x00, 0xff);
        assertThat(G711.A_LAW.toBytes(samples)).containsExactly(0xaa, 0x2a, 0xd5);
    }

    private static long crc(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }
}
