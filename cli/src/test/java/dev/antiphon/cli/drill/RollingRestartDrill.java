package dev.antiphon.cli.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.client.Reply;
import dev.antiphon.stage.Service;
import dev.antiphon.testing.Wait;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Processes get SIGTERM while they serve. */
class RollingRestartDrill {
    private static final int CALLERS = Drill.size("callers", 2, 3);
    private static final String LONG_TEXT = "The ferry leaves at noon. Bring a warm coat. Sit where you like. "
            + "We are back before dark. Children ride for free.";

    @Test
    void everyReplicaIsRestartedInTurn() throws Exception {
        Cluster cluster = Cluster.whole();
        underLoad(cluster, load -> {
            for (Service stage : Cluster.STAGES) {
                for (Node replica : cluster.replicas(stage)) {
                    long stoppedMs = stop(replica);
                    replica.start();
                    cluster.awaitReady(replica);
                    Wait.until(replica + " serves", () -> {
                        load.awaitMore(1);
                        return cluster.counter(replica, "calls_completed") > 0;
                    });
                    Drill.report("%s stopped %d ms after SIGTERM, and serves again", replica, stoppedMs);
                }
            }
        });
    }

    @Test
    void aGatewayClosesConversationsBetweenTurns() throws Exception {
        stopDuringAReply(Cluster.whole(), List.of());
    }

    /** The first half of a restart, for a cluster that need not be whole again. */
    static void retire(Cluster cluster, Node replica) throws Exception {
        underLoad(cluster, _ -> stop(replica));
    }

    /** The gateway and those others get SIGTERM during a reply that outlasts the time for which it keeps conversations. */
    static void stopDuringAReply(Cluster cluster, List<Node> others) throws Exception {
        String text = Drill.LONG ? LONG_TEXT + " " + LONG_TEXT : LONG_TEXT;
        byte[] expected = cluster.client.say(text, 1).whole().pcm();
        try (Line silent = cluster.client.conversation(8, 1);
                Line busy = cluster.client.conversation(8, 1)) {
            Heard heard = Client.respond(busy, Map.of("antiphon", Map.of("say", text)))
                    .awaitAudio();
            long signalledAt = System.nanoTime();
            others.forEach(Node::terminate);
            cluster.gateway.terminate();
            assertThat(silent.awaitCloseCode()).isEqualTo(1012);
            long silentMs = (System.nanoTime() - signalledAt) / 1_000_000;
            assertThat(Arrays.equals(heard.whole().pcm(), expected))
                    .as("the reply is whole")
                    .isTrue();
            assertThat(busy.awaitCloseCode()).isEqualTo(1012);
            Drill.report(
                    "gateway: 1012 for a silent conversation after %d ms, and for one in mid-reply, with all of it, after %d ms",
                    silentMs, (System.nanoTime() - signalledAt) / 1_000_000);
        }
        cluster.gateway.awaitCleanExit();
        for (Node other : others) {
            other.awaitCleanExit();
        }
    }

    private interface Step {
        void take(Load<Reply> load) throws Exception;
    }

    /** Each turn crosses all four stages, by chat or in a conversation. */
    private static void underLoad(Cluster cluster, Step step) throws Exception {
        byte[] speech = Samples.utterance();
        long failed = cluster.counter("turns_failed");
        List<Reply> replies;
        try (Load<Reply> load = new Load<>(CALLERS, n -> {
            if (n % 3 != 1) {
                return cluster.client
                        .answer(Client.recording(Samples.wav(speech)), 8, n)
                        .whole();
            }
            try (Line line = cluster.client.conversation(8, n)) {
                return Client.ask(line, speech).whole();
            }
        })) {
            load.awaitMore(1);
            step.take(load);
            load.awaitMore(CALLERS);
            replies = load.stop();
        }
        assertThat(replies).allSatisfy(reply -> assertThat(reply.text()).isNotEmpty());
        assertThat(cluster.counter("turns_failed")).isEqualTo(failed);
        Drill.report("%d turns were asked for meanwhile, and none failed or was refused", replies.size());
        cluster.awaitIdle();
    }

    private static long stop(Node replica) throws Exception {
        long signalledAt = System.nanoTime();
        replica.terminate();
        replica.awaitCleanExit();
        return (System.nanoTime() - signalledAt) / 1_000_000;
    }
}
