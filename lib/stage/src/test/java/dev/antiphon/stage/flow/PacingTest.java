package dev.antiphon.stage.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.Urgency;
import java.time.Duration;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class PacingTest {
    private long now;
    private final Pacing pacing = new Pacing(() -> now);

    @Test
    void aFileYieldsToEveryListener() {
        assertThat(pacing.urgency(0)).isEqualTo(Urgency.NORMAL);
        assertThat(pacing.urgency(80)).isEqualTo(Urgency.NORMAL);
        assertThat(pacing.hasRoom(Integer.MAX_VALUE)).isTrue();

        pacing.update(OptionalLong.empty(), OptionalLong.of(3000));
        assertThat(pacing.urgency(0)).isEqualTo(Urgency.FIRST_AUDIO);
        assertThat(pacing.urgency(80)).isEqualTo(Urgency.PACED);
    }

    @Test
    void aListenerRunsDryAsTimePasses() {
        pacing.update(OptionalLong.of(2000), OptionalLong.empty());
        assertThat(pacing.urgency(2000)).isEqualTo(Urgency.PACED);
        now += Duration.ofMillis(1800).toNanos();
        assertThat(pacing.urgency(2000)).isEqualTo(Urgency.RUNNING_DRY);
    }

    @Test
    void theLatestLimitCounts() {
        pacing.update(OptionalLong.empty(), OptionalLong.of(5000));
        pacing.update(OptionalLong.empty(), OptionalLong.of(1000));
        assertThat(pacing.hasRoom(999)).isTrue();
        assertThat(pacing.hasRoom(1000)).isFalse();
        pacing.liftLimit();
        assertThat(pacing.hasRoom(1000)).isTrue();
    }
}
