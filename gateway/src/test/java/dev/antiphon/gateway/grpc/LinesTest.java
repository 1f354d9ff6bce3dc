package dev.antiphon.gateway.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.v1.StageLoad;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LinesTest {
    private static final StageLoad ON_A_GPU = StageLoad.getDefaultInstance();
    private static final int NO_END = 1000;

    private static StageLoad replica(int freeSeats, int waiting) {
        return StageLoad.newBuilder()
                .setMaxWaiting(8)
                .setFreeSeats(freeSeats)
                .setWaiting(waiting)
                .build();
    }

    /** Of a burst that comes between two reports. */
    private static long taken(List<List<StageLoad>> reports) {
        return IntStream.range(0, NO_END)
                .takeWhile(arrived -> !Lines.areFull(reports, arrived))
                .count();
    }

    @Test
    void aBurstFillsTheNarrowestStageAndOneLine() {
        List<StageLoad> wide = List.of(replica(5, 0), replica(5, 0));
        assertThat(taken(List.of(wide, List.of(replica(1, 0), replica(2, 0))))).isEqualTo(3 + 8);
    }

    @Test
    void thoseWhoWaitBehindTheTalkersCount() {
        List<StageLoad> talkers = List.of(replica(5, 0));
        assertThat(taken(List.of(talkers, List.of(replica(0, 3), replica(0, 4)))))
                .isEqualTo(1);
        assertThat(taken(List.of(talkers, List.of(replica(0, 4), replica(0, 4)))))
                .isZero();
    }

    @Test
    void aLoneLineAndStagesThatMeasureNothingAreLeftToThemselves() {
        assertThat(taken(List.of(List.of(replica(0, 8)), List.of(ON_A_GPU), List.of())))
                .isEqualTo(NO_END);
        List<StageLoad> mixed = List.of(replica(0, 0), ON_A_GPU);
        assertThat(taken(List.of(mixed, mixed))).isEqualTo(NO_END);
    }
}
