package dev.antiphon.talker.drain;

import static dev.antiphon.engine.StopRule.Verdict.FORCED_BY_BUDGET;
import static dev.antiphon.engine.StopRule.Verdict.FORCED_BY_QUIET;
import static dev.antiphon.engine.StopRule.Verdict.FREE;
import static dev.antiphon.engine.StopRule.Verdict.MASKED;
import static dev.antiphon.talker.drain.DrainPolicy.CADENCE;
import static dev.antiphon.talker.drain.DrainPolicy.OWED_TEXT;
import static dev.antiphon.talker.drain.Turns.ended;
import static dev.antiphon.talker.drain.Turns.talker;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.engine.StopRule.Rhythm;
import dev.antiphon.engine.StopRule.Stop;
import dev.antiphon.engine.StopRule.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rule's edges, one by one. Unless a test says otherwise, the last unit starts at frame 10, at 25 a second. */
class DrainTest {
    private static final String BEFORE = "L".repeat(10);
    /** At least 1 s, or 25 frames, and at most 7 s, or 175. */
    private static final String TEXT = "a".repeat(40);

    @Test
    void theFiguresScaleWithTheFrameRate() {
        assertThat(Rhythm.at(25)).isEqualTo(new Rhythm(25, 5, 2, 8, 104));
        assertThat(Rhythm.at(12.5)).isEqualTo(new Rhythm(13, 3, 1, 4, 52));
    }

    @Test
    void nothingStopsATurnBeforeItsLastUnit() {
        assertThat(after(talker(CADENCE, 25, true).begin(), "s".repeat(300))).isEqualTo(MASKED);
        assertThat(after(cadence(false), "s".repeat(9))).isEqualTo(MASKED);
    }

    @ParameterizedTest
    @CsvSource({
        "0,FREE",
        "4,FREE",
        "24,FREE",
        "25,MASKED",
        "29,MASKED",
        "30,FREE",
        "49,FREE",
        "50,MASKED",
        "99,FREE",
        "102,MASKED",
        "103,FORCED_BY_BUDGET"
    })
    void anUnfinishedSentenceIsMaskedAtEachBoundaryWhateverItsFrames(int step, Verdict verdict) {
        assertThat(after(cadence(false), BEFORE + "L".repeat(step))).isEqualTo(verdict);
        assertThat(after(cadence(false), BEFORE + "s".repeat(step))).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource({
        "'',MASKED",
        "s,MASKED",
        "ss,FREE",
        "sqs,MASKED",
        "ssL,MASKED",
        "ssq,MASKED",
        "qqqqqqq,MASKED",
        "qqqqqss,FREE",
        "qqqqLqqqq,MASKED",
        "qqqsqqqq,FORCED_BY_QUIET",
        "ssssssss,FORCED_BY_QUIET"
    })
    void aFinishedSentenceWaitsForSilenceInTheLastUnitAlone(String frames, Verdict verdict) {
        assertThat(after(cadence(true), BEFORE + frames)).isEqualTo(verdict);
        assertThat(after(cadence(true), "s".repeat(10) + frames)).isEqualTo(verdict);
    }

    @Test
    void theBudgetBeatsTheWaitForSilence() {
        assertThat(after(cadence(true), BEFORE + "L".repeat(102))).isEqualTo(MASKED);
        assertThat(after(cadence(true), BEFORE + "L".repeat(103))).isEqualTo(FORCED_BY_BUDGET);
        assertThat(cadence(true).mostFrames()).isEqualTo(10 + 104);
    }

    @Test
    void owedTextMasksUntilTheLeastTimeAndForcesNothingUntilTheLongest() {
        assertThat(after(owed(true), "s".repeat(24))).isEqualTo(MASKED);
        assertThat(after(owed(true), "s".repeat(25))).isEqualTo(FREE);
        assertThat(after(owed(true), "L".repeat(150))).isEqualTo(MASKED);
        assertThat(after(owed(true), "s".repeat(175 + 7))).isEqualTo(FREE);
        assertThat(after(owed(true), "s".repeat(175 + 8))).isEqualTo(FORCED_BY_QUIET);
        assertThat(after(owed(false), "L".repeat(10 + 125))).isEqualTo(MASKED);
        assertThat(after(owed(false), "L".repeat(175 + 102))).isEqualTo(FREE);
        assertThat(after(owed(false), "L".repeat(175 + 103))).isEqualTo(FORCED_BY_BUDGET);
    }

    @Test
    void onlyCadenceLeavesAnUnfinishedTextOpen() {
        assertThat(cadence(false).closesText()).isFalse();
        assertThat(cadence(true).closesText()).isTrue();
        assertThat(owed(false).closesText()).isTrue();
    }

    @Test
    void withoutATableNoMaskWaitsForSilenceAndOnlyTheBudgetForces() {
        Drains talker = talker(CADENCE, 25, false);

        assertThat(after(ended(talker, TEXT, 10, true), BEFORE)).isEqualTo(FREE);
        assertThat(after(ended(talker, TEXT, 10, true), "s".repeat(112))).isEqualTo(FREE);
        assertThat(after(ended(talker, TEXT, 10, true), "s".repeat(113))).isEqualTo(FORCED_BY_BUDGET);
        assertThat(after(ended(talker, TEXT, 10, false), "s".repeat(35))).isEqualTo(MASKED);
    }

    @Test
    void theModelsOwnBarHoldsUnderEitherPolicy() {
        Drains talker = new Drains(CADENCE, 25, Turns.STOP, 2, null);

        assertThat(after(ended(talker, "a", 1, false), "L")).isEqualTo(MASKED);
        assertThat(after(ended(talker, "a", 1, false), "LL")).isEqualTo(FREE);
    }

    @Test
    void aStopIsLatchedAndWhatFollowsIsDiscarded() {
        Drain drain = cadence(true);
        after(drain, BEFORE + "Lss");

        assertThat(drain.keep(Turns.STOP)).isFalse();
        assertThat(drain.keep(0)).isFalse();
        assertThat(drain.stop()).isEqualTo(Stop.OWN);
        assertThat(drain.drainedMs()).isEqualTo(120);
    }

    private static Drain cadence(boolean finished) {
        return ended(talker(CADENCE, 25, true), TEXT, 10, finished);
    }

    private static Drain owed(boolean finished) {
        return ended(talker(OWED_TEXT, 25, true), TEXT, 10, finished);
    }

    private static Verdict after(Drain drain, String frames) {
        assertThat(frames.chars()).allMatch(letter -> drain.keep(Turns.CODES.indexOf(letter)));
        return drain.verdict();
    }
}
