package dev.antiphon.audio;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class Pcm16Test {
    private static final float STEP = 1f / 32_768;

    @Test
    void aSpareByteIsCarriedToTheNextPiece() {
        Pcm16.Decoder decoder = new Pcm16.Decoder();
        assertThat(decoder.push(new byte[] {1, 0, 2})).containsExactly(STEP);
        assertThat(decoder.push(new byte[0])).isEmpty();
        assertThat(decoder.push(new byte[] {0, 3, 0})).containsExactly(2 * STEP, 3 * STEP);
    }

    @Test
    void bytesSurviveARoundTrip() {
        byte[] pcm = new byte[20_000];
        new Random(1).nextBytes(pcm);
        assertThat(Pcm16.toBytes(Pcm16.toFloats(pcm))).isEqualTo(pcm);
    }

    @Test
    void loudSamplesClipAndDoNotWrap() {
        float[] wild = {1, 7, -7, Float.POSITIVE_INFINITY, Float.NaN};
        assertThat(Pcm16.toFloats(Pcm16.toBytes(wild))).containsExactly(1 - STEP, 1 - STEP, -1, 1 - STEP, 0);
    }
}
