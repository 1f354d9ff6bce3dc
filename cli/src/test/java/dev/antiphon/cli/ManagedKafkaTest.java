package dev.antiphon.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import dev.antiphon.eval.client.ClientException;
import dev.antiphon.eval.client.ScoreFeed;
import dev.antiphon.gateway.GatewayApplication;
import dev.antiphon.stage.Compute;
import dev.antiphon.stage.RunningService;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.kafka.ClientProperties;
import dev.antiphon.testing.Fixtures;
import dev.antiphon.testing.ScriptedLlm;
import dev.antiphon.testing.kafka.SecuredKafka;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** The five services on somebody else's Kafka, each with its own login, as an operator sets it up step by step. */
@Timeout(300)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ManagedKafkaTest {
    private static final List<AutoCloseable> OWNED = new ArrayList<>();
    private static final Map<String, String> REPLICAS = new HashMap<>();

    @SuppressWarnings("JdkObsolete") // Written and read by several threads.
    private static final StringBuffer LOGGED = new StringBuffer();

    @TempDir
    static Path folder;

    private static SecuredKafka kafka;
    private static Api api;

    @BeforeAll
    static void start() throws Exception {
        recordLog();
        kafka = own(new SecuredKafka(folder, List.of("gateway", "thinker", "talker", "asr-scorer", "reader")));
        ScriptedLlm llm = own(new ScriptedLlm(0));
        llm.on(ScriptedLlm.MODELS, ScriptedLlm.answering(200, "{\"data\":[{\"id\":\"scripted\"}]}"));
        llm.on(ScriptedLlm.CHAT, ScriptedLlm.saying("Hello", " there."));
        Compute compute = own(Compute.open(2, "cpu"));
        String voice = Fixtures.tinyVoice().toString();
        for (Stage stage : Stage.values()) {
            Map<String, String> settings = settings(stage.service);
            settings.put(
                    stage.modelSetting(),
                    switch (stage) {
                        case THINKER -> llm.url();
                        case ASR_SCORER -> "openai/whisper-tiny";
                        default -> voice;
                    });
            REPLICAS.put(
                    stage.replicasSetting,
                    own(stage.service.start(stage.application, settings, compute))
                            .address());
        }
        api = gateway(Map.of());
    }

    @AfterAll
    static void noSecretWasLogged() throws Exception {
        for (AutoCloseable owned : OWNED.reversed()) {
            owned.close();
        }
        assertThat(LOGGED).doesNotContain(SecuredKafka.SECRET);
    }

    @Test
    @Order(1)
    void whatIsMissingIsNamedEverywhereUntilTheDocumentedPermissionsAndTopicsAreThere() throws Exception {
        assertNamed("the gateway lacks the Kafka permission Write on the topic antiphon.handoff");
        awaitHealth("the talker lacks the Kafka permission Read on the topic antiphon.handoff");

        List<String> permissions = documentedPermissions();
        kafka.grant(permissions.stream().filter(one -> !one.contains("group")).toList());
        assertNamed("the gateway needs the Kafka topic antiphon.spoken-turns, which does not exist");

        try (Admin admin = kafka.broker().admin()) {
            assertThat(admin.listTopics().names().get()).isEmpty();
            Map<String, Integer> partitions =
                    Map.of("handoff", 7, "spoken-turns", 1, "scored-turns", 3, "dead-letters", 2);
            admin.createTopics(partitions.entrySet().stream()
                            .map(topic -> new NewTopic("antiphon." + topic.getKey(), topic.getValue(), (short) 1))
                            .toList())
                    .all()
                    .get();
        }
        String noGroup = "the asr-scorer lacks the Kafka permission Read on the group antiphon.scorers";
        awaitHealth(noGroup);
        assertThat(api.status()
                        .at("/stages/asr-scorer/replicas/0/kafka_problem")
                        .asString())
                .isEqualTo(noGroup);
        assertThat(LOGGED).containsOnlyOnce(noGroup);
        await(api::isHealthy, healthy -> healthy);
        String spokenMeanwhile = api.ask("Hi").turnId();

        kafka.grant(permissions);
        assertScored(spokenMeanwhile);
        await(() -> health(api), health -> !health.contains("problems"));
    }

    @Test
    @Order(2)
    void aStageThatLosesItsPermissionIsNamedInTheRefusal() throws Exception {
        String permission = "thinker Write topic antiphon.handoff";
        String problem = "the thinker lacks the Kafka permission Write on the topic antiphon.handoff";
        kafka.grant(List.of("thinker Describe topic antiphon.handoff"));
        kafka.revoke(permission);
        awaitHealth(problem);
        assertThat(api.isHealthy()).isFalse();
        assertThatThrownBy(() -> api.ask("Hi")).hasMessageContaining(problem);
        assertTextAndTranscriptionWork();

        kafka.grant(List.of(permission));
        await(api::isHealthy, healthy -> healthy);
        assertThat(api.ask("Hi").pcm()).isNotEmpty();
    }

    @Test
    @Order(3)
    void theCommandLineLogsInWithItsOwnPropertiesOrSaysWhyItCannot() throws Exception {
        Map<String, String> environment = new HashMap<>();
        kafka.login("reader")
                .forEach((name, value) -> environment.put(
                        "ANTIPHON_KAFKA_PROPERTIES_" + name.replace('.', '_').toUpperCase(Locale.ROOT), value));
        String url = api.url().toString();
        assertThat(Child.antiphon(folder, environment, "scores", "--url", url, "--from-start", "--count", "1")
                        .finish()
                        .output())
                .contains("Hello there.");

        assertThatThrownBy(() -> scores(Map.of())).hasMessageContaining("security.protocol to SSL or SASL_SSL");
        assertThatThrownBy(() -> scores(Map.of("security.protocol", "SSL"))).hasMessageContaining("TLS handshake");
        assertThatThrownBy(() -> scores(kafka.login("stranger")))
                .hasMessageContaining("does not accept the login")
                .hasMessageNotContaining(SecuredKafka.SECRET);
        assertThatThrownBy(() -> scores(kafka.login("talker")))
                .hasMessageContaining("permission Read on the topic antiphon.scored-turns");
    }

    @Test
    @Order(4)
    void withoutAudioAGatewayNeedsOnlyTheHandoffAndClientsHearThatNothingIsScored() throws Exception {
        Map<String, String> changes = new HashMap<>(Map.of("antiphon.kafka.publish-audio", "false"));
        kafka.login("thinker").forEach((name, value) -> changes.put(ClientProperties.SETTING + "." + name, value));
        Api quiet = gateway(changes);
        await(quiet::isHealthy, healthy -> healthy);

        assertThat(quiet.ask("Hi").pcm()).isNotEmpty();
        await(() -> quiet.status().at("/counters/turns_sampled_out").asInt(), count -> count == 1);
        assertThatThrownBy(quiet::scores).hasMessageContaining("publish-audio is false");
    }

    @Test
    @Order(5)
    void whileKafkaIsAwayOnlySpeechIsRefusedAndThenAllRecovers() throws Exception {
        kafka.broker().freeze();
        assertOnlySpeechIsRefused();
        kafka.broker().thaw();
        assertRecovered();

        kafka.broker().kill();
        assertOnlySpeechIsRefused();
        kafka.broker().restart();
        assertRecovered();
    }

    @Test
    @Order(6)
    void afterKafkaHasLostItsDiskAServiceThatMayMakesTheTopicsAgain() throws Exception {
        kafka.broker().kill();
        kafka.broker().restartEmpty();
        kafka.grant(documentedPermissions());
        Api creator = gateway(Map.of("antiphon.kafka.create-topics", "true"));
        await(() -> health(creator), health -> health.contains("permission Create on the topic antiphon.handoff"));

        // Permissions take effect one by one, and a service asks for others' topics only while it lacks its own.
        kafka.grant(
                List.of("gateway Create topic antiphon.scored-turns", "gateway Create topic antiphon.dead-letters"));
        await(ManagedKafkaTest::scoresCanBeRead, readable -> readable);
        kafka.grant(List.of("gateway Create topic antiphon.handoff", "gateway Create topic antiphon.spoken-turns"));
        assertRecovered();
    }

    /** The rows of the manual's table, so that it is the manual that is tested. */
    private static List<String> documentedPermissions() throws Exception {
        return Files.readAllLines(Fixtures.root().resolve("docs/kafka.md")).stream()
                .filter(line -> line.matches("\\| .+ \\| (Read|Write) \\| (topic|group) `.+` \\|"))
                .map(line -> line.replaceFirst("`scores`[^|]*", "reader")
                        .replaceAll("[|` ]+", " ")
                        .strip())
                .toList();
    }

    private static void assertNamed(String problem) throws Exception {
        awaitHealth(problem);
        assertThat(health(api)).doesNotContain("127.0.0.1");
        assertThat(api.status().at("/kafka/problem").asString()).contains(problem);
        assertThat(api.status().toString()).doesNotContain(SecuredKafka.SECRET);
        assertThatThrownBy(() -> api.say("Hello")).hasMessageContainingAll("503", problem);
        assertThat(LOGGED).contains(problem);
    }

    /** The first request comes before any service can know. */
    private static void assertOnlySpeechIsRefused() throws Exception {
        assertThatThrownBy(() -> api.say("Hello"))
                .hasMessageFindingMatch("503: .*(cannot reach Kafka|Kafka cannot be reached)");
        assertThatThrownBy(() -> api.ask("Hi")).hasMessageContainingAll("503", "Kafka");
        assertThat(api.isHealthy()).isFalse();
        assertTextAndTranscriptionWork();
    }

    private static void assertTextAndTranscriptionWork() {
        var chat = Map.<String, Object>of("model", "any", "messages", List.of(Map.of("role", "user", "content", "Hi")));
        assertThat(api.connection().post("/v1/chat/completions", chat).body())
                .asString()
                .contains("Hello there.");
        assertThat(api.transcribe(new Api.Speech("", new byte[24_000]).wav())).isEmpty();
    }

    private static void assertRecovered() throws Exception {
        await(() -> api.status().path("ready").asBoolean(), ready -> ready);
        assertScored(api.ask("Hi").turnId());
    }

    private static void assertScored(String turnId) {
        try (ScoreFeed feed = scores(kafka.login("reader"))) {
            assertThat(feed.find(turnId, Duration.ofMinutes(2)).getText()).isEqualTo("Hello there.");
        }
    }

    private static boolean scoresCanBeRead() {
        try {
            scores(kafka.login("reader")).close();
            return true;
        } catch (ClientException noTopicYet) {
            return false;
        }
    }

    private static ScoreFeed scores(Map<String, String> properties) {
        return ScoreFeed.of(api.connection(), ClientProperties.of(properties));
    }

    private static void awaitHealth(String words) throws Exception {
        await(() -> health(api), health -> health.contains(words));
    }

    private static <T> void await(Callable<T> value, Predicate<T> wanted) throws Exception {
        for (int tries = 0; !wanted.test(value.call()); tries++) {
            assertThat(tries).as("tries; the last gave %s", value.call()).isLessThan(600);
            Thread.sleep(100);
        }
    }

    private static String health(Api of) throws Exception {
        try (HttpClient client = HttpClient.newHttpClient()) {
            return client.send(
                            HttpRequest.newBuilder(of.url().resolve("/health")).build(), BodyHandlers.ofString())
                    .body();
        }
    }

    private static Map<String, String> settings(Service service) {
        Map<String, String> settings = new HashMap<>();
        settings.put(Settings.KAFKA, kafka.broker().address());
        settings.put("antiphon.kafka.create-topics", "false");
        settings.put(service.prefix() + ".port", "0");
        kafka.login(service.label())
                .forEach((name, value) -> settings.put(ClientProperties.SETTING + "." + name, value));
        return settings;
    }

    private static Api gateway(Map<String, String> changes) {
        Map<String, String> settings = settings(Service.GATEWAY);
        settings.put("antiphon.gateway.vad", "adaptive");
        settings.put("antiphon.gateway.heartbeat-timeout", "30s");
        settings.putAll(REPLICAS);
        settings.putAll(changes);
        RunningService gateway = own(Service.GATEWAY.start(GatewayApplication.class, settings, null));
        return new Api(URI.create("http://" + gateway.address()), null);
    }

    private static void recordLog() {
        AppenderBase<ILoggingEvent> recorder = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                LOGGED.append(event.getFormattedMessage() + ThrowableProxyUtil.asString(event.getThrowableProxy()));
            }
        };
        recorder.start();
        Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(recorder);
        OWNED.add(() -> root.detachAppender(recorder));
    }

    private static <T extends AutoCloseable> T own(T resource) {
        OWNED.add(resource);
        return resource;
    }
}
