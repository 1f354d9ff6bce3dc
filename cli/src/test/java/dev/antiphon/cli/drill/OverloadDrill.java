package dev.antiphon.cli.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.client.Reply;
import dev.antiphon.eval.result.Sample;
import dev.antiphon.stage.Service;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Test;

/** Ten callers for each that can be served at once. One who is refused asks again a second later, and one who is answered at once. */
class OverloadDrill {
    private static final double MOST_REFUSAL_MS = 2000;
    private static final List<String> THINGS =
            List.of("a dog", "the sea", "bread", "the moon", "a train", "rain", "gold");

    @Test
    void atTenTimesItsCapacity() throws Exception {
        Cluster cluster = Cluster.whole();
        try {
            overload(cluster);
        } finally {
            reportCosts(cluster);
        }
    }

    /** For the sizing guide, once the processes are warm. Their idle replicas and their compilers are counted too. */
    private static void reportCosts(Cluster cluster) throws Exception {
        List<Service> stages = List.of(Service.THINKER, Service.TALKER, Service.CODEC2WAV);
        List<Duration> before = stages.stream().map(cluster::cpuTime).toList();
        double speechMs = 0;
        for (int n = 0; n < THINGS.size(); n++) {
            speechMs +=
                    cluster.client.answer(question(n), 32, n).whole().timing().audioMs();
        }
        for (int i = 0; i < stages.size(); i++) {
            long usedMs = cluster.cpuTime(stages.get(i)).minus(before.get(i)).toMillis();
            Drill.report(
                    "%s: %.3f s of a core for each second of speech",
                    stages.get(i).label(), usedMs / speechMs);
        }
    }

    static void overload(Cluster cluster) throws Exception {
        for (int n = 0; n < Drill.size("warm-up-turns", 0, 12); n++) {
            // Stages learn their capacity from what they serve.
            cluster.client.answer(question(n), 32, n).whole();
        }
        int capacity = cluster.capacity();
        int callers = Math.max(10 * capacity, capacity + 4 * Cluster.MAX_WAITING);
        int turns = Drill.size("admitted-turns", 1, 40);
        int tokens = Drill.size("admitted-tokens", 8, 32);
        Map<Heard, Integer> seeds = new ConcurrentHashMap<>();
        List<Heard> all;
        try (Client client = new Client(cluster.api.url());
                Load<Heard> load = new Load<>(callers, n -> {
                    Heard heard = client.answer(question(n), tokens, n);
                    seeds.put(heard, n);
                    if (!heard.problem().isEmpty()) {
                        Thread.sleep(ThreadLocalRandom.current().nextInt(1000, 1500));
                    }
                    return heard;
                })) {
            for (int admitted = 0; admitted < turns; ) {
                load.awaitMore(capacity);
                admitted = (int) load.results().stream().filter(Heard::isWhole).count();
            }
            all = load.stop();
        }
        List<Double> refusalMs = new ArrayList<>();
        List<Sample.Timing> admitted = new ArrayList<>();
        int gaps = 0;
        int pauses = 0;
        for (Heard heard : all) {
            if (heard.isWhole()) {
                Reply reply = heard.whole();
                admitted.add(reply.timing());
                Sample.Playback playback = reply.timing().playback();
                int own = playback.silences() == 0 ? 0 : pausesOfTheVoice(cluster, reply.text(), seeds.get(heard));
                pauses += own;
                gaps += playback.stalls() + Math.abs(playback.silences() - own);
            } else {
                assertThat(heard.problem()).startsWith("429 Retry-After").contains("at_capacity");
                refusalMs.add(heard.tookMs());
            }
        }
        assertThat(refusalMs).hasSizeGreaterThan(capacity);
        assertThat(admitted).allSatisfy(timing -> assertThat(timing.audioMs()).isPositive());
        List<Sample.Playback> playbacks =
                admitted.stream().map(Sample.Timing::playback).toList();
        Drill.report(
                "%d callers for a capacity of %d: %d refused, in %.0f ms at p50, %.0f at p99 and %.0f at worst",
                callers,
                capacity,
                refusalMs.size(),
                Drill.percentile(refusalMs, 50),
                Drill.percentile(refusalMs, 99),
                Drill.percentile(refusalMs, 100));
        Drill.report(
                "%d admitted, with %.0f s of speech: %d gaps, worst underrun %.0f ms, first audio %.0f ms at p50",
                admitted.size(),
                admitted.stream().mapToDouble(Sample.Timing::audioMs).sum() / 1000,
                gaps,
                Drill.percentile(
                        playbacks.stream().map(Sample.Playback::underrunMs).toList(), 100),
                Drill.percentile(
                        admitted.stream().map(Sample.Timing::firstAudioMs).toList(), 50));
        Drill.report("%d pauses as long as a gap, which the voice also makes on an idle server", pauses);
        cluster.awaitIdle();
        Drill.limit("milliseconds to the slowest refusal", Drill.percentile(refusalMs, 100), MOST_REFUSAL_MS);
        Drill.limit("gaps", gaps, 0);
    }

    /** Piper's rests are shortened by their frames and not by their sound, so one may still be silent for 400 ms. */
    private static int pausesOfTheVoice(Cluster cluster, String text, long seed) throws Exception {
        return cluster.client.dictate(text, seed).whole().timing().playback().silences();
    }

    private static String question(int number) {
        return "What is " + THINGS.get(number % THINGS.size()) + "?";
    }
}
