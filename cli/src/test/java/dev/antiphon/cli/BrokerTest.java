package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.v1.Ending;
import dev.antiphon.v1.ScoredTurn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class BrokerTest {
    @TempDir
    static Path folder;

    private static Broker broker;
    private static Producer<String, byte[]> producer;

    @BeforeAll
    static void start() throws Exception {
        broker = new Broker(folder.resolve("kafka"), 0);
        broker.start();
        Map<String, Object> settings = Map.of("bootstrap.servers", broker.address());
        try (Admin admin = Admin.create(settings)) {
            admin.createTopics(List.of(new NewTopic("flood", 1, (short) 1), new NewTopic("scores", 1, (short) 1)))
                    .all()
                    .get();
        }
        producer = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
    }

    @AfterAll
    static void stop() {
        producer.close();
        broker.close();
    }

    @Test
    void capsItsUseOfTheDisk() throws Exception {
        for (int i = 0; i < 200; i++) {
            producer.send(new ProducerRecord<>("flood", new byte[500_000])).get();
        }

        for (int tries = 0; tries < 300 && megabytesUsed() > 45; tries++) {
            Thread.sleep(200);
        }
        assertThat(megabytesUsed()).isBetween(30L, 45L);
    }

    @Test
    void theFeedFindsOneTurnsScoreAndFollowsNewOnes() throws Exception {
        publish("first");
        publish("second");
        try (ScoreFeed feed = new ScoreFeed(broker.address(), "scores")) {
            assertThat(feed.find("second", Duration.ofMinutes(1)).getTurnId()).isEqualTo("second");
            assertThatThrownBy(() -> feed.find("absent", Duration.ofSeconds(1))).hasMessageContaining("none came");

            feed.skipToEnd();
            publish("third");

            assertThat(ScoresCommand.toJson(feed.next()).toString())
                    .contains(
                            "\"turn_id\":\"third\"", "\"wer\":null", "\"tail_cut\":false", "\"ending\":\"completed\"");
        }
    }

    @Test
    void theNextRunClearsUpAfterAKillAndSparesACopyThatRuns(@TempDir Path temp) throws Exception {
        try (Child survivor = runKafka(temp)) {
            survivor.awaitAddress();
            List<Path> survivors = runFolders(temp);
            try (Child killed = runKafka(temp)) {
                killed.awaitAddress();
            }
            assertThat(runFolders(temp)).hasSize(2);

            Child.antiphon(temp, Map.of(), "--help").finish();
            assertThat(runFolders(temp)).isEqualTo(survivors);

            Child.Result stopped = survivor.stop();
            assertThat(stopped.err()).isEmpty();
            assertThat(stopped.status()).isZero();
            assertThat(runFolders(temp)).isEmpty();
        }
    }

    @Test
    void aBrokerThatCannotWriteSaysSoAndLeavesNoFolder(@TempDir Path temp) throws Exception {
        try (Child kafka = runKafka(temp)) {
            Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.awaitAddress()));
            try {
                // A file lies where the partition's folder belongs.
                Files.createFile(runFolders(temp).getFirst().resolve("kafka/blocked-0"));
                admin.createTopics(List.of(new NewTopic("blocked", 1, (short) 1)));
                Child.Result stopped = kafka.finish();

                assertThat(stopped.err().lines().toList()).last().asString().startsWith("antiphon: Kafka has stopped");
                assertThat(stopped.status()).isOne();
                assertThat(runFolders(temp)).isEmpty();
            } finally {
                admin.close(Duration.ZERO);
            }
        }
    }

    private static Child runKafka(Path temp) throws IOException {
        return Child.antiphon(temp, Map.of(), "run", "kafka", "--port", "0");
    }

    private static List<Path> runFolders(Path temp) throws IOException {
        try (Stream<Path> entries = Files.list(temp)) {
            return entries.filter(RunFolder::isOne).toList();
        }
    }

    private static void publish(String turnId) throws Exception {
        ScoredTurn score = ScoredTurn.newBuilder()
                .setTurnId(turnId)
                .setEnding(Ending.ENDING_COMPLETED)
                .build();
        producer.send(new ProducerRecord<>("scores", turnId, score.toByteArray()))
                .get();
    }

    /** By du, because Kafka's index files are sparse and their lengths say little. */
    private static long megabytesUsed() throws Exception {
        Child du = new Child(new ProcessBuilder("du", "-sm", folder + "/kafka"), folder);
        return Long.parseLong(du.finish().out().replaceFirst("(?s)\\s.*", ""));
    }
}
