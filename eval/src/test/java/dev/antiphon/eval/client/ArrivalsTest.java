package dev.antiphon.eval.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.Audio;
import dev.antiphon.eval.result.Sample;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ArrivalsTest {
    @Test
    void timesCountFromTheRequestToTheFirstAndLastPieces() {
        Arrivals arrivals = new Arrivals();
        arrivals.text("", 1010);
        arrivals.text("Hello", 1030);
        arrivals.audio(new byte[0], 1040);
        arrivals.audio(sound(500), 1100);
        arrivals.text(" there", 1200);
        arrivals.audio(sound(250), 1300);

        Reply reply = arrivals.finish("t", 1000, 1900, new Sample.Request("stop", 9, 2));

        assertThat(reply.text()).isEqualTo("Hello there");
        assertThat(reply.timing())
                .isEqualTo(new Sample.Timing(30.0, 100.0, 300, 750.0, new Sample.Playback(0, 0, 0), 2));
    }

    @Test
    void underrunIsTheWorstLatenessAndOnlyLongStallsAreGaps() {
        Arrivals arrivals = new Arrivals();
        arrivals.audio(sound(100), 0);
        arrivals.audio(sound(100), 499); // Due at 100.
        arrivals.audio(sound(100), 999); // Due at 200, and wanted by a waiting player at 599.
        arrivals.audio(sound(100), 1000);

        assertThat(arrivals.finish("t", 0, 1000, null).timing().playback()).isEqualTo(new Sample.Playback(799, 1, 0));
        assertThat(arrivals.playedOutAt()).isEqualTo(1199);
    }

    @Test
    void aLongSilenceInsideTheSpeechIsAGap() {
        Arrivals arrivals = new Arrivals();
        arrivals.audio(sound(200), 0);
        arrivals.audio(new byte[48 * 600], 0);
        arrivals.audio(sound(200), 0);

        assertThat(arrivals.finish("t", 0, 0, null).timing().playback()).isEqualTo(new Sample.Playback(0, 0, 1));
    }

    @Test
    void anEmptyReplyHasNoFirstTokenOrAudio() {
        assertThat(new Arrivals().finish("t", 10, 50, null).timing())
                .isEqualTo(new Sample.Timing(null, null, 40, null, null, null));
    }

    @Test
    void speechEndsBeforeTheNoiseThatFollowsIt() {
        float[] samples = new float[8_000];
        Arrays.fill(samples, 0.02f);
        Arrays.fill(samples, 800, 2_400, 0.5f);

        Utterance utterance = Utterance.of(new Audio(samples, 8_000));

        assertThat(utterance.speechEndMs()).isEqualTo(300);
        assertThat(utterance.frames()).hasSize(50);
    }

    private static byte[] sound(int ms) {
        byte[] pcm = new byte[48 * ms];
        for (int i = 0; i < pcm.length; i++) {
            pcm[i] = (byte) (i % 200 < 100 ? 40 : -40);
        }
        return pcm;
    }
}
