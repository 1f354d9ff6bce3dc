package dev.antiphon.gateway.turn;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.antiphon.gateway.turn.FakeStages.FakeLink;
import dev.antiphon.gateway.turn.Outcome.Ending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Spoken turns whose replicas are killed and frozen at random. Each character becomes one sample, its own code. */
class FailoverSimulationTest {
    private static final int WORDS = 6;
    private static final String END = "END";
    private static final Task.Voicing VOICING = new Task.Voicing(null, null, null, true);

    @Test
    void everyWordIsVoicedOnceAndEveryTurnEndsOnce() throws InterruptedException {
        Map<Stage, Integer> takeovers = new EnumMap<>(Stage.class);
        for (int seed = 0; seed < 200; seed++) {
            World world = new World(new Random(seed));
            Outcome outcome = world.run();

            assertThat(world.endings).as("seed %d", seed).containsExactly(outcome);
            assertThat(world.replicas.keySet()).allMatch(link -> link.over);
            if (outcome.ending() == Ending.COMPLETED) {
                assertThat(world.heard.toString()).as("seed %d", seed).isEqualTo(outcome.text());
                assertThat(outcome.text()).matches("0(\\S+) 1\\1 2\\1 3\\1 4\\1 5\\1 ");
            } else {
                assertThat(outcome.failure().message()).as("seed %d", seed).startsWith("the reply broke off");
                assertThat(String.join(
                                "",
                                words(world.stages.links.get(Stage.THINKER).id.attempt())))
                        .startsWith(world.heard)
                        .startsWith(outcome.text());
            }
            world.takeovers.forEach(stage -> takeovers.merge(stage, 1, Integer::sum));
        }
        assertThat(takeovers).containsOnlyKeys(Stage.values());
    }

    /** No two attempts write the same. */
    private static List<String> words(String attempt) {
        return IntStream.range(0, WORDS).mapToObj(word -> word + attempt + " ").toList();
    }

    private record Word(String text) implements Signal.Frames {
        @Override
        public int count() {
            return 1;
        }

        @Override
        public List<Signal.Mark> marks() {
            return List.of();
        }

        @Override
        public List<Signal.WordFrames> words() {
            return List.of();
        }

        @Override
        public double frameMs() {
            return 1;
        }

        @Override
        public int pauseMs() {
            return 0;
        }
    }

    private record Bookmark(int firstBatch) implements Signal.Bookmark {}

    /** What one replica knows of its stream. */
    private static final class Replica {
        final Stage stage;
        int sent;
        boolean frozen;

        Replica(Stage stage) {
            this.stage = stage;
        }
    }

    private static final class World implements Turns.Observer {
        final FakeStages stages = new FakeStages();
        final Map<FakeLink, Replica> replicas = new LinkedHashMap<>();
        final List<Outcome> endings = new ArrayList<>();
        final List<Stage> takeovers = new ArrayList<>();
        final StringBuilder heard = new StringBuilder();

        private final Random random;
        private final Map<Stage, Integer> losses = new EnumMap<>(Stage.class);
        /** What thinkers have published, by attempt. It may be ahead of what they have told the gateway. */
        private final Map<String, String> lanes = new HashMap<>();

        private final Turn turn;
        private int dictated = WORDS + 1;
        private long now;
        private long nanosPerReading;

        World(Random random) {
            this.random = random;
            stages.replicas = Failover.MOST_MOVES + 1;
            var setup = new Turns.Setup(stages, stages, () -> now += nanosPerReading, Duration.ofMillis(500), "");
            var asked = new Task.Message("user", List.of(new Task.Recording(new byte[2], "")));
            Task task = switch (random.nextInt(4)) {
                case 0 -> new Task.Say(String.join("", words("said")), VOICING);
                case 1 -> new Task.Dictate(VOICING);
                default -> new Task.Reply(List.of(asked), new Task.Sampling(null, null, null, null), VOICING);
            };
            dictated = task instanceof Task.Dictate ? 0 : dictated;
            Turns turns = new Turns(setup, this);
            turn = random.nextBoolean()
                    ? turns.start(task, Origin.NONE, 0)
                    : turns.startLive("live", task, Tenant.ANYBODY);
            turn.release(Origin.NONE);
        }

        @Override
        public void started() {}

        @Override
        public void ended(Outcome outcome) {
            endings.add(outcome);
        }

        @Override
        public void tookOver(Stage stage) {
            takeovers.add(stage);
        }

        Outcome run() throws InterruptedException {
            for (int steps = 0; endings.isEmpty(); steps++) {
                assertThat(steps).isLessThan(100_000);
                stages.links.forEach((stage, link) -> replicas.putIfAbsent(link, new Replica(stage)));
                FakeLink link = List.copyOf(replicas.keySet()).get(random.nextInt(replicas.size()));
                int luck = random.nextInt(100);
                if (luck < 2) {
                    lose(link, luck == 0);
                } else if (luck < 6 && dictated <= WORDS) {
                    dictate();
                } else if (luck < 16) {
                    tick();
                } else if (luck < 50) {
                    step();
                } else {
                    work(link, replicas.get(link));
                }
            }
            return turn.cancel();
        }

        private void lose(FakeLink link, boolean freeze) {
            Replica replica = replicas.get(link);
            if (!link.over && link.asked && losses.merge(replica.stage, 1, Integer::sum) <= Failover.MOST_MOVES) {
                replica.frozen = freeze;
                if (!freeze) {
                    link.deliver(
                            new Signal.Failed(new Failure(Failure.Reason.STAGE_UNAVAILABLE, replica.stage, "killed")));
                }
            }
        }

        private void dictate() {
            if (dictated++ < WORDS) {
                turn.dictate(words("told").get(dictated - 1));
            } else {
                turn.endDictation();
            }
        }

        private void step() throws InterruptedException {
            if (turn.advance(Duration.ZERO).orElse(null) instanceof TurnEvent.Sound sound) {
                heard.append(new String(sound.pcm(), UTF_16LE));
            }
        }

        /** Time passes, and every replica that is well has sent its heartbeat. */
        private void tick() throws InterruptedException {
            for (FakeLink link : List.copyOf(stages.links.values())) {
                if (link.asked && !link.over && !replicas.get(link).frozen) {
                    link.deliver(new Signal.Alive());
                }
            }
            for (int letter = 0; letter < 2 * Stage.values().length; letter++) {
                step();
            }
            nanosPerReading = Turn.TICK.toNanos();
            step();
            nanosPerReading = 0;
        }

        /** One that the turn has left thaws, and goes on as if nothing had happened. */
        private void work(FakeLink link, Replica replica) {
            boolean thawed = replica.frozen && link.reported;
            if (thawed || (link.asked && !link.over && !replica.frozen)) {
                Signal signal = next(link, replica);
                replica.sent += signal instanceof Signal.Alive ? 0 : 1;
                if (thawed) {
                    link.signals.accept(signal);
                } else {
                    link.deliver(signal);
                }
            }
        }

        private Signal next(FakeLink link, Replica replica) {
            return switch (replica.stage) {
                case RECOGNISER -> replica.sent == 0 ? new Signal.Heard("Hello", "en") : new Signal.Closed();
                case THINKER -> think(link, replica.sent);
                case TALKER -> talk(link, replica.sent);
                case CODEC2WAV -> decode(link, replica.sent);
            };
        }

        private Signal think(FakeLink link, int sent) {
            List<String> words = words(link.id.attempt());
            lanes.put(
                    link.id.attempt(),
                    String.join("", words.subList(0, Math.min(sent + 1, WORDS))) + (sent >= WORDS ? END : ""));
            if (random.nextBoolean()) {
                return new Signal.Alive();
            }
            if (sent < WORDS) {
                return new Signal.Text(words.get(sent));
            }
            return sent == WORDS ? new Signal.Finished(false, 1, WORDS, 0, 0, null) : new Signal.Closed();
        }

        private Signal talk(FakeLink link, int sent) {
            int taken = link.speech.taken().size();
            if (sent == 0) {
                return new Signal.Accepted(0, "codec", "voice", "en", 1L, taken);
            }
            String text = link.id.equals(stages.handedOffAs)
                    ? String.join("", stages.handedOff)
                    : lanes.getOrDefault(link.id.attempt(), "");
            List<String> words = text.isEmpty() ? List.of() : List.of(text.split("(?<= )"));
            if (taken + sent > words.size()) {
                return new Signal.Alive();
            }
            String word = words.get(taken + sent - 1);
            return word.equals(END) ? new Signal.Closed() : new Word(word);
        }

        private static Signal decode(FakeLink link, int sent) {
            if (sent >= link.batches.size()) {
                return link.finished ? new Signal.Closed() : new Signal.Alive();
            }
            int done = (link.resumedFrom == null ? 0 : link.resumedFrom.firstBatch()) + sent + 1;
            byte[] pcm = ((Word) link.batches.get(sent)).text().getBytes(UTF_16LE);
            return new Signal.Sound(pcm, TurnEvent.Sound.SAMPLE_RATE, done, new Bookmark(done));
        }
    }
}
