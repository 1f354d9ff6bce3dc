package dev.antiphon.asr.scoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PartitionLedgerTest {
    private static final PartitionLedger.Limits LIMITS = new PartitionLedger.Limits(Duration.ofSeconds(10), 50, 100);

    private PartitionLedger<String> ledger = new PartitionLedger<>(LIMITS);

    @Test
    void partsAreOrderedAndRepeatsDropped() {
        add(part("a", 2, 3), part("a", 0, 3), part("a", 0, 3));
        assertThat(ledger.takeReady()).isEmpty();
        add(part("a", 1, 3));
        assertThat(ready().parts()).containsExactly("a0", "a1", "a2");
    }

    @Test
    void nothingIsCommittedPastAnUnreportedTurnsFirstPart() {
        add(part("a", 0, 1), part("b", 0, 2), part("c", 0, 1));
        assertThat(ledger.committableOffset()).isZero();
        ledger.reported(ready());
        ledger.reported(ready());
        assertThat(ledger.committableOffset()).isEqualTo(1);
        add(part("b", 1, 2));
        assertThat(ledger.committableOffset()).isEqualTo(1);
        ledger.reported(ready());
        assertThat(ledger.committableOffset()).isEqualTo(4);
    }

    @Test
    void patienceRunsFromTheLatestPart() {
        add(part("a", 0, 3));
        ledger.waited(Duration.ofSeconds(9));
        add(part("a", 1, 3));
        ledger.waited(Duration.ofSeconds(9));
        assertThat(ledger.takeReady()).isEmpty();
        ledger.waited(Duration.ofSeconds(1));
        PendingTurn<String> turn = ready();
        assertThat(turn.defect()).contains("only 2 of its 3 parts arrived");
        assertThat(turn.parts()).containsExactly("a0");
    }

    @Test
    void aReaderThatNeverCatchesUpStillGivesUp() {
        add(part("a", 1, 2));
        ledger.pass(LIMITS.records() - 1);
        assertThat(ledger.takeReady()).isEmpty();
        ledger.pass(LIMITS.records());
        assertThat(ready().defect()).isPresent();
    }

    @Test
    void theLargestTurnIsGivenUpWhenMemoryRunsOutAndReportedOnce() {
        add(new Part<>("big", 0, 3, 100, "big0"), part("a", 0, 2), part("big", 1, 3), part("a", 1, 2));
        assertThat(ready().parts()).containsExactly("a0", "a1");
        assertThat(ledger.takeReady()).isEmpty();
        add(part("big", 2, 3));
        assertThat(ready().defect().orElseThrow()).contains("memory");
    }

    @Test
    void partsThatDisagreeSpoilTheirTurn() {
        add(part("a", 0, 2), part("a", 2, 3));
        ledger.waited(LIMITS.patience());
        assertThat(ready().defect().orElseThrow()).contains("disagree");
    }

    @Test
    void whereverReadersDieEveryTurnIsReportedAndNoneSeemsBroken() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<Part<String>> log = new ArrayList<>();
            for (int turn = 0; turn < 12; turn++) {
                int count = 1 + random.nextInt(3);
                for (int index = 0; index < count; index++) {
                    log.add(part(turn + ":", index, count));
                    Collections.swap(log, log.size() - 1, Math.max(0, log.size() - 1 - random.nextInt(2)));
                }
            }
            Set<String> reported = new HashSet<>();
            for (int committed = 0; committed < log.size(); committed = (int) ledger.committableOffset()) {
                ledger = new PartitionLedger<>(LIMITS);
                int death = Math.min(log.size(), committed + 1 + random.nextInt(log.size()));
                for (int offset = committed; offset < death; offset++) {
                    ledger.add(offset, log.get(offset));
                    ledger.takeReady().ifPresent(turn -> {
                        reported.add(turn.parts().getFirst());
                        ledger.reported(turn);
                    });
                }
                if (death == log.size()) {
                    assertThat(ledger.committableOffset()).as("seed %d", seed).isEqualTo(log.size());
                }
            }
            assertThat(reported).as("seed %d", seed).hasSize(12);
        }
    }

    private static Part<String> part(String turn, int index, int count) {
        return new Part<>(turn, index, count, 1, turn + index);
    }

    @SafeVarargs
    private void add(Part<String>... parts) {
        for (Part<String> part : parts) {
            ledger.add(ledger.nextOffset(), part);
        }
    }

    private PendingTurn<String> ready() {
        return ledger.takeReady().orElseThrow();
    }
}
