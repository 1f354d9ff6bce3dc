package dev.antiphon.cli.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.audio.Silences;
import dev.antiphon.eval.client.Connection;
import dev.antiphon.gateway.GatewayApplication;
import dev.antiphon.stage.Compute;
import dev.antiphon.stage.RunningService;
import dev.antiphon.stage.Service;
import dev.antiphon.testing.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** One gateway holds a thousand live conversations, with scripted stages behind real gRPC and Kafka. */
class CrowdDrill {
    private static final int CONVERSATIONS = Drill.size("conversations", 2, 1000);

    /** Like browsers. A core that also runs the callers, the stages and Kafka affords only so many of them. */
    private static final Crowd.Habits DETECTED = new Crowd.Habits(false, true, 100, 20_000);

    private static final int DETECTED_PER_CORE = 64;

    /** Like a telephone bridge with a detector of its own. */
    private static final Crowd.Habits COMMITTED =
            new Crowd.Habits(true, false, Drill.size("append-ms", 200, 200), Drill.size("period-ms", 60_000, 60_000));

    private Node kafka;
    private Node stages;
    private Node gateway;

    @Test
    void aThousandConversations() throws Exception {
        try (var deployment = new ScriptedDeployment(CONVERSATIONS)) {
            kafka = deployment.kafka;
            stages = deployment.stages;
            gateway = deployment.gateway;
            measureAll(deployment.start());
        }
    }

    /** The short form measures nothing, so its gateway and stages run in this JVM, which spares two starts. */
    static void gatherAFew(Node kafka) throws Exception {
        Map<String, String> settings = ScriptedDeployment.settings(kafka, CONVERSATIONS);
        settings.putAll(Map.of("antiphon.gateway.port", "0", "antiphon.gateway.heartbeat-timeout", "30s"));
        List<RunningService> services = new ArrayList<>();
        try (Compute unused = Compute.open(1, "cpu")) {
            try {
                Cluster.STAGES.forEach(stage -> services.add(stage.start(ScriptedStages.class, settings, unused)));
                services.add(Service.GATEWAY.start(GatewayApplication.class, settings, null));
                Connection api =
                        ScriptedDeployment.awaitHealthy(services.getLast().address());
                try (Client client = new Client(api.url())) {
                    // A first turn loads so many classes that a slow machine's stages may seem frozen.
                    Wait.until(
                            "a turn is served",
                            () -> client.answer("Hello?", 8, 1).problem().isEmpty());
                }
                try (Crowd detected = new Crowd(services.getLast().port(), DETECTED.every(2000));
                        Crowd committed = new Crowd(services.getLast().port(), COMMITTED.every(2000))) {
                    detected.growTo(CONVERSATIONS);
                    committed.growTo(CONVERSATIONS);
                    assertThat(Drill.<List<Crowd.Turn>>together(
                                    List.of(() -> detected.talk(1), () -> committed.talk(1))))
                            .allSatisfy(turns -> assertThat(turns).hasSize(CONVERSATIONS));
                }
                awaitEmpty(api);
            } finally {
                services.reversed().forEach(RunningService::close);
            }
        }
    }

    private void measureAll(Connection api) throws Exception {
        // Step by step, since code that is not yet compiled carries far fewer.
        for (int size : List.of(4, 20, 60)) {
            try (Crowd crowd = new Crowd(gateway.port, DETECTED.every(6000))) {
                crowd.growTo(size);
                crowd.talk(1);
            }
        }
        try (Crowd crowd = new Crowd(gateway.port, COMMITTED.every(15_000))) {
            crowd.growTo(150);
            crowd.talk(2);
        }
        int afforded = DETECTED_PER_CORE * Runtime.getRuntime().availableProcessors();
        SoftAssertions limits = new SoftAssertions();
        hold(
                api,
                DETECTED,
                Drill.size("detected-conversations", CONVERSATIONS, Math.min(CONVERSATIONS, afforded)),
                limits);

        hold(api, COMMITTED, CONVERSATIONS, limits);
        limits.assertAll();
    }

    /** A few callers first, whose latency is the baseline. */
    private void hold(Connection api, Crowd.Habits habits, int size, SoftAssertions limits) throws Exception {
        awaitEmpty(api);
        Drill.report("%s", habits);
        try (Crowd few = new Crowd(gateway.port, habits.every(5000))) {
            measure(few, 10, 1);
        }
        awaitEmpty(api);
        Drill.report("the gateway with none: %s", Footprint.of(gateway));
        try (Crowd crowd = new Crowd(gateway.port, habits)) {
            if (!habits.detected()) {
                Drill.report("first, while the gateway's compiler still takes its share of the cores:");
                measure(crowd, size, 1);
            }
            List<Crowd.Turn> turns = measure(crowd, size, Drill.size("periods", 1, habits.detected() ? 2 : 1));
            assertThat(api.status().at("/counters/conversations_active").asInt())
                    .isEqualTo(size);
            Drill.report("the gateway with all:  %s", Footprint.of(gateway));
            limits.assertThat(gaps(turns)).as("gaps").isZero();
            limits.assertThat(Drill.percentile(firstAudio(turns), 99))
                    .as("first audio at p99")
                    .isLessThan(2000);
        }
    }

    private List<Crowd.Turn> measure(Crowd crowd, int size, int periods) throws Exception {
        crowd.growTo(size);
        List<Duration> before = cpuTimes();
        long started = System.nanoTime();
        List<Crowd.Turn> turns = crowd.talk(periods);
        double nanos = System.nanoTime() - started;
        List<Duration> after = cpuTimes();
        double[] cores = new double[after.size()];
        Arrays.setAll(cores, i -> after.get(i).minus(before.get(i)).toNanos() / nanos);
        List<Double> firstAudio = firstAudio(turns);
        Drill.report(
                "%d conversations, %d turns in %.0f s: first audio %.0f ms at p50, %.0f at p95, %.0f at p99; %d gaps",
                size,
                turns.size(),
                nanos / 1e9,
                Drill.percentile(firstAudio, 50),
                Drill.percentile(firstAudio, 95),
                Drill.percentile(firstAudio, 99),
                gaps(turns));
        Drill.report(
                "cores in use: gateway %.2f, stages %.2f, Kafka %.2f, callers %.2f",
                cores[0], cores[1], cores[2], cores[3]);
        return turns;
    }

    private List<Duration> cpuTimes() {
        Duration callers = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        return List.of(gateway.cpuTime(), stages.cpuTime(), kafka.cpuTime(), callers);
    }

    private static List<Double> firstAudio(List<Crowd.Turn> turns) {
        return turns.stream().map(Crowd.Turn::firstAudioMs).toList();
    }

    private static long gaps(List<Crowd.Turn> turns) {
        return turns.stream()
                .filter(turn -> turn.worstStallMs() >= Silences.GAP.toMillis())
                .count();
    }

    private static void awaitEmpty(Connection api) throws Exception {
        Wait.until(
                "no conversation is left",
                () -> api.status().at("/counters/conversations_active").asInt() == 0);
    }
}
