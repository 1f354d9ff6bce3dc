package dev.antiphon.asr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.asr.scoring.PendingTurn;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.kafka.ClientProperties;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.kafka.KafkaSettings;
import dev.antiphon.stage.kafka.Topic;
import dev.antiphon.stage.trace.Tracing;
import dev.antiphon.v1.ScoredTurn;
import dev.antiphon.v1.SpokenTurn;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class ScoringLoopTest {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    @Test
    void aSecondScorerFinishesWhatAKilledOneLeftAndRepeatsNothingCommitted() throws Exception {
        try (TestBroker broker = new TestBroker()) {
            broker.publish(part("done", 0, 1));
            broker.publish("junk", new byte[] {-1, -1, -1});
            broker.publish("tombstone", null);
            broker.publish(part("from a later release", 0, 1).setFormatVersion(99));
            broker.publish(part("half arrived", 0, 2));
            broker.publish(part("slow", 0, 1));

            ScoreMetrics first = new ScoreMetrics(new SimpleMeterRegistry());
            ScoreMetrics second = new ScoreMetrics(new SimpleMeterRegistry());
            CountDownLatch stuck = new CountDownLatch(1);
            ScoringLoop.Scorer stalling = turn -> {
                if (turn.parts().getFirst().getTurnId().equals("slow")) {
                    stuck.countDown();
                    Thread.sleep(PATIENCE);
                }
                return countParts(turn);
            };
            // A static member says no goodbye when it closes, so to Kafka it has been killed.
            var silent = ClientProperties.of(Map.of("group.instance.id", "killed", "session.timeout.ms", "4000"));
            var settings = new KafkaSettings(broker.kafka().address(), TestBroker.PREFIX, false, true, silent);
            try (Kafka doomed = new Kafka(Service.ASR_SCORER, settings);
                    var _ = new ScoringLoop(doomed, stalling, PATIENCE, first, Tracing.OFF)) {
                stuck.await();
                assertThat(first.counters()).containsEntry("turns_scored", 1L).containsEntry("records_unreadable", 3L);
            }

            try (var _ = new ScoringLoop(broker.kafka(), ScoringLoopTest::countParts, PATIENCE, second, Tracing.OFF)) {
                broker.publish(part("half arrived", 1, 2));
                assertThat(broker.awaitScores("half arrived"))
                        .map(ScoredTurn::getTranscript)
                        .containsExactly("2 parts");
                assertThat(broker.awaitScores("slow")).hasSize(1);
                assertThat(broker.awaitScores("done")).hasSize(1);
                assertThat(second.counters()).containsEntry("records_unreadable", 0L);
            }
        }
    }

    @Test
    void whatCannotBeReadIsKeptAndWhatIsLostIsCounted() throws Exception {
        try (TestBroker broker = new TestBroker()) {
            broker.limitRecords(Topic.DEAD_LETTERS, 10);
            broker.limitRecords(Topic.SCORED_TURNS, 1000);
            broker.publish(part("deleted", 0, 1));
            broker.publish(part("deleted too", 0, 1));
            broker.deleteTurnsBefore(2);
            byte[] notText = {-1, -2};
            broker.publish(notText, new byte[] {-1, -1, -1});
            broker.publish("large", new byte[5000]);
            broker.publish(part("x".repeat(2000), 0, 1));
            broker.publish(part("last", 0, 1));

            ScoreMetrics refused = new ScoreMetrics(new SimpleMeterRegistry());
            try (var _ = new ScoringLoop(broker.kafka(), ScoringLoopTest::countParts, PATIENCE, refused, Tracing.OFF)) {
                // Each start meets the deleted records again.
                while (refused.counters().get("scoring_restarts") < 2) {
                    Thread.sleep(20);
                }
            }
            assertThat(refused.counters())
                    .containsEntry("turns_expired", 2L)
                    .containsEntry("records_unreadable", 0L)
                    .containsEntry("turns_scored", 0L);

            broker.limitRecords(Topic.DEAD_LETTERS, 1000);
            ScoreMetrics metrics = new ScoreMetrics(new SimpleMeterRegistry());
            try (var _ = new ScoringLoop(broker.kafka(), ScoringLoopTest::countParts, PATIENCE, metrics, Tracing.OFF)) {
                broker.awaitScores("last");
            }
            assertThat(metrics.counters())
                    .containsEntry("turns_expired", 2L)
                    .containsEntry("records_unreadable", 2L)
                    .containsEntry("turns_unpublished", 1L);
            var letters = broker.awaitDeadLetters(2);
            assertThat(letters.getFirst().key()).isEqualTo(notText);
            assertThat(letters.getFirst().value()).containsExactly(-1, -1, -1);
            assertThat(letters.getFirst().headers())
                    .map(header -> header.key() + "=" + new String(header.value(), UTF_8))
                    .contains("antiphon-topic=test.spoken-turns", "antiphon-partition=0", "antiphon-offset=2")
                    .anyMatch(header -> header.matches("antiphon-reason=.+"));
            assertThat(letters.getLast()
                            .headers()
                            .lastHeader("antiphon-omitted-bytes")
                            .value())
                    .asString()
                    .isEqualTo("5000");
        }
    }

    private static ScoredTurn countParts(PendingTurn<SpokenTurn> turn) {
        return ScoredTurn.newBuilder()
                .setTurnId(turn.parts().getFirst().getTurnId())
                .setTranscript(turn.parts().size() + " parts")
                .build();
    }

    private static SpokenTurn.Builder part(String turnId, int index, int count) {
        return SpokenTurn.newBuilder().setTurnId(turnId).setPart(index).setPartCount(count);
    }
}
