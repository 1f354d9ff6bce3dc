package dev.antiphon.stage.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.stage.handoff.TurnText;
import dev.antiphon.testing.kafka.TestKafka;
import dev.antiphon.v1.Attempt;
import dev.antiphon.v1.Handoff;
import dev.antiphon.v1.TextSlice;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Both ends of the handoff, over a real broker. */
@Timeout(120)
class HandoffTest {
    private static TestKafka broker;
    private static Kafka kafka;
    private static Handoffs handoffs;
    private static Lane lane;

    @BeforeAll
    static void start() throws Exception {
        broker = new TestKafka();
        kafka = new Kafka("test", broker.address(), "test");
        handoffs = new Handoffs(kafka);
        lane = new Lane(kafka);
        assertThat(kafka.awaitReady(Duration.ofSeconds(90))).isTrue();
    }

    @AfterAll
    static void stop() throws Exception {
        lane.close();
        handoffs.close();
        kafka.close();
        broker.close();
    }

    private static Attempt attempt(String turn, String attempt) {
        return Attempt.newBuilder().setTurnId(turn).setAttemptId(attempt).build();
    }

    private static String take(Lane.Turn turn, int length) throws InterruptedException {
        StringBuilder text = new StringBuilder();
        while (text.length() < length) {
            text.append(turn.text().take().text());
        }
        return text.toString();
    }

    @Test
    void aTalkerTakesOnlyTheAttemptThatItWasOpenedFor() throws Exception {
        try (Lane.Turn turn = lane.open(attempt("retried", "2"));
                HandoffWriter stale = handoffs.open(attempt("retried", "1"), turn.lane());
                HandoffWriter current = handoffs.open(attempt("retried", "2"), turn.lane())) {
            stale.append("Wrong words");
            stale.end().get();
            current.append("Right. These");
            current.append(" words are longer than one slice can hold.");
            current.end().get();

            assertThat(take(turn, 54)).isEqualTo("Right. These words are longer than one slice can hold.");
            assertThat(turn.text().take()).isEqualTo(new TurnText.Piece("", true, true));
        }
    }

    @Test
    void textThatWaitsLeavesWithoutAnotherToken() throws Exception {
        try (Lane.Turn turn = lane.open(attempt("slow", "1"));
                HandoffWriter writer = handoffs.open(attempt("slow", "1"), turn.lane())) {
            writer.append("One.");
            writer.append(" Two");
            writer.append(" more");
            assertThat(take(turn, 13)).isEqualTo("One. Two more");
        }
    }

    @Test
    void aNewReaderMissesNothingPublishedRightAfterItNamesItsLane() throws Exception {
        try (Lane fresh = new Lane(kafka);
                Lane.Turn turn = fresh.open(attempt("first", "1"));
                HandoffWriter writer = handoffs.open(attempt("first", "1"), turn.lane())) {
            writer.append("At once");
            assertThat(take(turn, 7)).isEqualTo("At once");
        }
    }

    @Test
    void aRecordOfANewerFormatFailsItsTurn() throws Exception {
        try (Lane.Turn turn = lane.open(attempt("newer", "1"));
                Publisher publisher = kafka.publisher(Topic.HANDOFF)) {
            Handoff record = Handoff.newBuilder()
                    .setFormatVersion(2)
                    .setAttempt(attempt("newer", "1"))
                    .setSlice(TextSlice.newBuilder().setText("Hello"))
                    .build();
            publisher.publish(turn.lane(), "newer", record).get();
            assertThatThrownBy(turn.text()::take).hasMessageContaining("format version 2");
        }
    }

    @Test
    void aTurnWithNoWordAcrossIsRefusedAndItsLaneOutlivesARestart() throws Exception {
        try (Lane.Turn turn = lane.open(attempt("outage", "2"));
                HandoffWriter during = handoffs.open(attempt("outage", "1"), turn.lane());
                HandoffWriter after = handoffs.open(attempt("outage", "2"), turn.lane())) {
            broker.kill();
            try {
                during.append("Lost");
                assertThatThrownBy(during.end()::get).hasMessageEndingWith("the test cannot reach Kafka");
                assertThat(kafka.isReady()).isFalse();
            } finally {
                broker.restart();
            }
            assertThat(kafka.awaitReady(Duration.ofSeconds(90))).isTrue();
            after.append("Back");
            after.end().get();
            assertThat(take(turn, 4)).isEqualTo("Back");
        }
    }

    @Test
    void twoPrefixesNeverMeet() throws Exception {
        try (Kafka longer = new Kafka("longer", broker.address(), "test.b");
                Handoffs others = new Handoffs(longer);
                Lane.Turn turn = lane.open(attempt("same", "1"));
                HandoffWriter foreign = others.open(attempt("same", "1"), turn.lane());
                HandoffWriter own = handoffs.open(attempt("same", "1"), turn.lane())) {
            assertThat(longer.awaitReady(Duration.ofSeconds(90))).isTrue();
            foreign.append("Theirs");
            foreign.end().get();
            own.append("Ours");
            own.end().get();
            assertThat(take(turn, 4)).isEqualTo("Ours");

            try (Kafka alike = new Kafka("alike", broker.address(), "test_b")) {
                while (alike.problem().filter(Problem::needsOperator).isEmpty()) {
                    assertThat(alike.awaitReady(Duration.ofMillis(50))).isFalse();
                }
                assertThat(alike.problem().orElseThrow().toString())
                        .contains("refuses to create the topic test_b.handoff", "test.b.handoff");
            }
        }
    }

    @Test
    void withoutKafkaTheWriterNeverWaitsAndItsTurnFails() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Kafka away = new Kafka("test", "127.0.0.1:" + silent.getLocalPort(), "test");
                Handoffs nowhere = new Handoffs(away);
                HandoffWriter writer = nowhere.open(attempt("lost", "1"), 0)) {
            writer.append("Hello");
            CompletableFuture<Void> delivered = writer.end();
            assertThat(delivered).isNotDone();
            assertThat(away.isReady()).isFalse();

            assertThatThrownBy(delivered::get).hasCauseInstanceOf(KafkaUnavailableException.class);
            assertThatThrownBy(() -> writer.append("more")).hasMessage("the test cannot reach Kafka");
        }
    }
}
