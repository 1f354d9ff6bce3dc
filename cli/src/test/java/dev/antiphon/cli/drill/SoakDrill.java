package dev.antiphon.cli.drill;

import static dev.antiphon.stage.Service.ASR_SCORER;
import static dev.antiphon.stage.Service.THINKER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.eval.client.Reply;
import dev.antiphon.eval.client.Requests;
import dev.antiphon.testing.Wait;
import java.net.http.WebSocketHandshakeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Many short turns by every route, of which every third is dropped, leave nothing behind and never mix. */
class SoakDrill {
    private static final int CALLERS = 3;

    /** Turns that are near one another differ in their seeds, and so in their samples even where the words agree. */
    private static final int SEEDS = 20;

    private static final List<String> THINGS = List.of("snow", "a cat", "tea", "the sun", "a boat");
    private static final String MORE = " And there is a good deal more to say. But nobody will stay to hear all of it.";

    /** The text is all that the caller sent or was sent. */
    private record Taken(int seed, String text, Reply reply, boolean dropped) {}

    private final Map<Integer, List<Taken>> references = new HashMap<>();
    private Cluster cluster;
    private byte[] speech;

    @Test
    void aThousandTurns() throws Exception {
        soak(Cluster.whole());
    }

    void soak(Cluster running) throws Exception {
        cluster = running;
        speech = Samples.utterance();
        haveEveryScorerPublish();
        take(Drill.size("warm-up-turns", 0, 120));
        List<Footprint> before = footprints();
        long cancelled = cluster.counter("turns_cancelled");
        long failed = cluster.counter("turns_failed");
        long started = System.nanoTime();
        List<Taken> turns = take(Drill.size("turns", 12, 1000));
        long seconds = (System.nanoTime() - started) / 1_000_000_000;
        cancelled = cluster.counter("turns_cancelled") - cancelled;
        long dropped = turns.stream().filter(Taken::dropped).count();
        Drill.report(
                "%d turns in %d s; %d dropped, %d of them while stages worked",
                turns.size(), seconds, dropped, cancelled);
        assertThat(cancelled).as("turns that the gateway cancelled").isBetween(dropped / 2, dropped);
        assertThat(cluster.counter("turns_failed")).isEqualTo(failed);

        Wait.until("no conversation is left", () -> cluster.counter("conversations_active") == 0);
        for (Node thinker : cluster.replicas(THINKER)) {
            long total = cluster.counter(thinker, "kv_pages_total");
            Wait.until(
                    "free and cached KV pages make up the total",
                    () -> cluster.counter(thinker, "kv_pages_free") + cluster.counter(thinker, "kv_pages_cached")
                            == total);
            Drill.report("%s: all %d KV pages are free or cached", thinker, total);
        }
        List<Footprint> after = footprints();
        for (Taken turn : turns) {
            assertItsOwnAudio(turn);
        }
        Drill.report("every turn's samples were those of its own text and seed");
        assertBackAt(before, after);
    }

    /** A Kafka producer opens a socket at its first record, and chance decides which turns are scored, and where. */
    private void haveEveryScorerPublish() throws Exception {
        Requests scored = new Requests(cluster.api.scoringAll(), "default");
        Wait.until("every scorer has published", () -> {
            List<Long> before = scoresOfEachScorer();
            if (!before.contains(0L)) {
                return true;
            }
            scored.speak("Yes.", 0);
            Wait.until("the turn is scored", () -> !scoresOfEachScorer().equals(before));
            return false;
        });
    }

    private List<Long> scoresOfEachScorer() {
        return cluster.replicas(ASR_SCORER).stream()
                .map(scorer -> cluster.counter(scorer, "turns_scored"))
                .toList();
    }

    private List<Taken> take(int count) throws Exception {
        try (Client client = new Client(cluster.api.url());
                Load<Taken> load = new Load<>(CALLERS, count, n -> take(client, n))) {
            return load.awaitEnd();
        } finally {
            cluster.awaitIdle();
        }
    }

    /** One that is to be dropped is long, so that it cannot be over by then. */
    private Taken take(Client client, int number) throws Exception {
        int seed = number % SEEDS;
        boolean dropped = number % 3 == 2;
        String thing = THINGS.get(seed % THINGS.size());
        String text = "It is " + thing + "." + (dropped ? MORE : "");
        int tokens = dropped ? 40 : 4;
        while (true) {
            int route = number % 4;
            try (Line line =
                    route == 2 ? client.dictation(seed) : route == 3 ? conversation(client, tokens, seed) : null) {
                Heard heard = switch (route) {
                    case 0 -> client.say(text, seed);
                    case 1 -> client.answer("What is " + thing + "?", tokens, seed);
                    case 2 -> {
                        Heard dictated = line.expect();
                        Client.finish(line, text);
                        yield dictated;
                    }
                    default -> seed < SEEDS / 2 ? Client.ask(line, speech) : Client.ask(line, "What is " + thing + "?");
                };
                if (dropped) {
                    // Half of the thinker's replies go at their first word, while they still hold KV pages.
                    (route % 2 == 1 && number / 12 % 2 == 0 ? heard.awaitText() : heard.awaitAudio()).drop();
                }
                // A dropped turn keeps its place until the gateway has noticed.
                if (heard.problem().contains("at_capacity")) {
                    Thread.sleep(100);
                    continue;
                }
                assertThat(heard.problem()).isIn("", dropped ? "dropped" : "");
                Reply reply = heard.soFar();
                return new Taken(seed, route % 2 == 0 ? text : reply.text(), reply, !heard.isWhole());
            }
        }
    }

    /** While dropped turns keep the stages full, a new conversation is refused as a turn is. */
    private static Line conversation(Client client, int tokens, int seed) throws Exception {
        AtomicReference<Line> admitted = new AtomicReference<>();
        Wait.until("a conversation is admitted", () -> {
            try {
                admitted.set(client.conversation(tokens, seed));
                return true;
            } catch (CompletionException e) {
                if (e.getCause() instanceof WebSocketHandshakeException refusal
                        && refusal.getResponse().statusCode() == 429) {
                    return false;
                }
                throw e;
            }
        });
        return admitted.get();
    }

    /** Against the same text and seed, spoken while nothing else runs. Of a dropped turn it is the beginning. */
    private void assertItsOwnAudio(Taken turn) throws Exception {
        List<Taken> known = references.computeIfAbsent(turn.seed(), _ -> new ArrayList<>());
        if (turn.dropped() && turn.reply().pcm().length == 0) {
            return;
        }
        if (known.stream().noneMatch(reference -> matches(turn, reference))) {
            Reply alone = cluster.client.dictate(turn.text(), turn.seed()).whole();
            known.add(new Taken(turn.seed(), turn.text(), alone, false));
            assertThat(matches(turn, known.getLast()))
                    .as("the audio is that of \"%s\" with the seed %d", turn.text(), turn.seed())
                    .isTrue();
        }
    }

    private static boolean matches(Taken turn, Taken reference) {
        return turn.dropped()
                ? Samples.begins(reference.reply().pcm(), turn.reply().pcm())
                : turn.text().equals(reference.text())
                        && Arrays.equals(turn.reply().pcm(), reference.reply().pcm());
    }

    private List<Footprint> footprints() throws Exception {
        // The JVM hands freed native memory back every 5 s.
        Thread.sleep(Drill.size("rest-ms", 0, 6000));
        return Drill.together(cluster.nodes().stream()
                .<Callable<Footprint>>map(node -> () -> Footprint.of(node))
                .toList());
    }

    /** Pools of threads and connections breathe a little. One leak for each dropped turn would be hundreds. */
    private void assertBackAt(List<Footprint> baseline, List<Footprint> now) {
        SoftAssertions all = new SoftAssertions();
        for (int i = 0; i < now.size(); i++) {
            Node node = cluster.nodes().get(i);
            Footprint before = baseline.get(i);
            Footprint after = now.get(i);
            Drill.report(
                    "%-17s resident %4.0f -> %4.0f MB, heap %5.1f -> %5.1f MB, threads %3d -> %3d, virtual %2d -> %2d, sockets %2d -> %2d",
                    node,
                    before.residentMb(),
                    after.residentMb(),
                    before.heapMb(),
                    after.heapMb(),
                    before.threads(),
                    after.threads(),
                    before.virtualThreads(),
                    after.virtualThreads(),
                    before.sockets(),
                    after.sockets());
            all.assertThat(after.sockets()).as("sockets of %s", node).isLessThanOrEqualTo(before.sockets() + 3);
            all.assertThat(after.threads()).as("threads of %s", node).isLessThanOrEqualTo(before.threads() + 8);
            all.assertThat(after.virtualThreads())
                    .as("virtual threads of %s", node)
                    .isLessThanOrEqualTo(before.virtualThreads() + 16);
            if (Drill.LONG) {
                all.assertThat(after.heapMb()).as("heap of %s", node).isLessThanOrEqualTo(before.heapMb() + 4);
                all.assertThat(after.residentMb())
                        .as("resident memory of %s", node)
                        .isLessThanOrEqualTo(before.residentMb() * 1.15);
            }
        }
        all.assertAll();
    }
}
