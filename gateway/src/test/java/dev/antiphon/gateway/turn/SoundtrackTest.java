package dev.antiphon.gateway.turn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.Soundtrack.Pace;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SoundtrackTest {
    private int nowMs;

    @Test
    void aStallCountsFrom400MsAndTheUnderrunAddsUpAllLateness() {
        Soundtrack track = track(Pace.STREAM);
        giveASecondAt(track, 5000, 6399, 7799, 7800);
        assertThat(track.playout()).isEqualTo(new Outcome.Playout(1, 799));
    }

    @Test
    void audioThatIsHeldBackIsNotYetPlayingAndAFileNeverIs() {
        Soundtrack file = track(Pace.FILE);
        giveASecondAt(file, 0, 9000);
        assertThat(file.playout()).isEqualTo(new Outcome.Playout(0, 0));

        Soundtrack live = track(Pace.LIVE);
        giveASecondAt(live, 0, 3000);
        nowMs = 4000;
        live.release();
        giveASecondAt(live, 6100);
        assertThat(live.playout()).isEqualTo(new Outcome.Playout(0, 100));
    }

    @Test
    void theVoicedPartEndsWithTheLastWholeWord() {
        Soundtrack track = track(Pace.STREAM);
        track.expect(new FakeStages.Batch(150, List.of(new Signal.Mark(70, 4), new Signal.Mark(150, 9))));
        giveASecondAt(track, 0);
        assertThat(track.voiced("Turn left")).isEqualTo("Turn");
        assertThat(track.voicedMs()).isEqualTo(700);
    }

    private Soundtrack track(Pace pace) {
        return new Soundtrack(pace, () -> Duration.ofMillis(nowMs).toNanos(), 0);
    }

    private void giveASecondAt(Soundtrack track, int... times) {
        for (int time : times) {
            nowMs = time;
            track.add(new Signal.Sound(new byte[48_000], 24_000, 100));
        }
    }
}
