package dev.antiphon.gateway.turn;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Stages and a broker that do only what a test makes them do. */
final class FakeStages implements Stages, Broker {
    record Batch(int count, List<Signal.Mark> marks, List<Signal.WordFrames> words, int pauseMs)
            implements Signal.Frames {
        Batch(int count, List<Signal.Mark> marks) {
            this(count, marks, List.of(), 0);
        }

        @Override
        public double frameMs() {
            return 10;
        }
    }

    static final class FakeLink implements DecoderLink {
        final AttemptId id;
        final String replica;
        final Consumer<Signal> signals;
        final List<Credit> credits = new ArrayList<>();
        final List<Signal.Frames> batches = new ArrayList<>();
        boolean asked = true;
        boolean over;
        boolean finished;
        boolean backedUp;
        int frames;
        Signal.Bookmark resumedFrom;
        Speech speech;
        boolean reported;

        FakeLink(AttemptId id, String replica, Consumer<Signal> signals) {
            this.id = id;
            this.replica = replica;
            this.signals = signals;
        }

        void deliver(Signal signal) {
            if (!asked || over) {
                throw new AssertionError("the turn did not ask for " + signal);
            }
            asked = false;
            over = signal instanceof Signal.Closed || signal instanceof Signal.Failed;
            signals.accept(signal);
        }

        @Override
        public void resume() {
            asked = true;
        }

        @Override
        public void cancel() {
            over = true;
        }

        @Override
        public void credit(Credit credit) {
            credits.add(credit);
        }

        @Override
        public void send(Signal.Frames batch) {
            frames += batch.count();
            batches.add(batch);
        }

        @Override
        public boolean isBackedUp() {
            return backedUp;
        }

        @Override
        public void finish() {
            finished = true;
        }

        @Override
        public void lost() {
            reported = true;
            over = true;
        }

        @Override
        public Optional<String> replica() {
            return Optional.of(replica);
        }
    }

    final Map<Stage, FakeLink> links = new EnumMap<>(Stage.class);
    final List<Outcome> published = new ArrayList<>();
    final List<Boolean> awaited = new ArrayList<>();
    final List<String> handedOff = new ArrayList<>();
    boolean kafkaReady = true;
    boolean crowded;
    List<Line> lines;
    Consumer<String> failHandoff;

    /** Of each stage. A stream opens at the first that it need not avoid. */
    int replicas = 1;

    boolean sparesUp = true;
    AttemptId handedOffAs;

    private FakeLink open(Stage stage, AttemptId id, Consumer<Signal> signals) {
        String replica = peers(stage, "").stream()
                .map(Peer::address)
                .filter(address -> !id.lost().contains(address))
                .findFirst()
                .orElseThrow();
        links.put(stage, new FakeLink(id, replica, signals));
        return links.get(stage);
    }

    @Override
    public List<Peer> peers(Stage stage, String need) {
        return IntStream.rangeClosed(1, replicas)
                .mapToObj(number -> new Peer(stage + "-" + number, number == 1 || sparesUp))
                .toList();
    }

    @Override
    public Link transcribe(AttemptId id, Task.Recording recording, boolean live, Consumer<Signal> signals) {
        awaited.add(live);
        return open(Stage.RECOGNISER, id, signals);
    }

    @Override
    public Link transcribe(AttemptId id, Upload upload, Consumer<Signal> signals) {
        return open(Stage.RECOGNISER, id, signals);
    }

    @Override
    public Link generate(AttemptId id, List<Line> lines, Task.Reply reply, OptionalInt lane, Consumer<Signal> signals) {
        this.lines = lines;
        return open(Stage.THINKER, id, signals);
    }

    @Override
    public Link decide(AttemptId id, List<Line> lines, Task.Decide decision, Consumer<Signal> signals) {
        return open(Stage.THINKER, id, signals);
    }

    @Override
    public boolean isCrowded() {
        return crowded;
    }

    @Override
    public VoiceCatalogue voices() {
        return new VoiceCatalogue(List.of(), Map.of());
    }

    @Override
    public PacedLink speak(AttemptId id, Speech speech, Credit credit, Consumer<Signal> signals) {
        FakeLink link = open(Stage.TALKER, id, signals);
        link.speech = speech;
        return link;
    }

    @Override
    public DecoderLink decode(
            AttemptId id, String codec, Signal.Bookmark bookmark, Credit credit, Consumer<Signal> signals) {
        FakeLink link = open(Stage.CODEC2WAV, id, signals);
        link.resumedFrom = bookmark;
        return link;
    }

    @Override
    public boolean isReady() {
        return kafkaReady;
    }

    @Override
    public Handoff handOff(AttemptId id, int lane, Consumer<String> onFailure) {
        failHandoff = onFailure;
        handedOffAs = id;
        handedOff.clear();
        return new Handoff() {
            @Override
            public void append(String text) {
                handedOff.add(text);
            }

            @Override
            public void end() {
                handedOff.add("END");
            }

            @Override
            public void abandon() {}
        };
    }

    @Override
    public void publish(Outcome outcome, Outcome.Spoken spoken, Origin origin) {
        published.add(outcome);
    }
}
