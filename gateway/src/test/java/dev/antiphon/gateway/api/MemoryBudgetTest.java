package dev.antiphon.gateway.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final int MIB = 1 << 20;

    /** As with the launcher's heap. */
    private final MemoryBudget budget = new MemoryBudget(384 * MIB);

    @Test
    void whatIsKeptRegardlessIsNeverRefusedButStillCounts() {
        MemoryBudget.Share other = budget.open();
        assertThat(other.take(384 * MIB, Duration.ZERO)).isTrue();
        new RequestMemory(budget.open()).keepRegardless(16 * MIB);
        other.close();
        assertThat(admitted(8 * MIB)).isEqualTo(34);
    }

    @Test
    void aRequestThatIsAloneIsNeverRefused() {
        assertThat(budget.open().take(1000 * MIB, Duration.ZERO)).isTrue();
        assertThat(budget.open().take(1, Duration.ZERO)).isFalse();
    }

    @Test
    void largeRequestsLeaveRoomForHundredsOfSmallOnes() {
        assertThat(admitted(8 * MIB)).isEqualTo(36);
        assertThat(admitted(MIB / 4)).isEqualTo(384);
    }

    @Test
    void aRequestThatWaitsGetsWhatAnotherGivesBack() {
        MemoryBudget.Share first = budget.open();
        assertThat(first.take(200 * MIB, Duration.ZERO)).isTrue();
        var second = CompletableFuture.supplyAsync(() -> budget.open().take(200 * MIB, Duration.ofMinutes(1)));
        first.close();
        assertThat(second.join()).isTrue();
    }

    @Test
    void aBodyOfUnstatedLengthKeepsOnlyWhatItTurnedOutToNeed() {
        for (int i = 0; i < 500; i++) {
            RequestMemory memory = new RequestMemory(budget.open());
            memory.expectBody(-1, 36 * MIB);
            memory.bodyWas(1000);
        }
        assertThat(admitted(8 * MIB)).isEqualTo(35);
    }

    @Test
    void aShortUploadIsChargedForTheLongRecordingThatItBecomes() {
        assertThat(budget.open().take(250 * MIB, Duration.ZERO)).isTrue();
        Recordings.Upload slow = new Recordings.Upload("file", new byte[1_700_000], OptionalInt.of(1000));
        try (Recordings recordings = new Recordings()) {
            assertThatThrownBy(() -> recordings.read(slow, "", new RequestMemory(budget.open())))
                    .hasMessageContaining("hold the memory");
        }
    }

    private int admitted(long bytes) {
        int count = 0;
        while (budget.open().take(bytes, Duration.ZERO)) {
            count++;
        }
        return count;
    }
}
