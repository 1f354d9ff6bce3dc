package dev.antiphon.gateway.turn;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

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
        final Consumer<Signal> signals;
        final List<Credit> credits = new ArrayList<>();
        boolean asked = true;
        boolean over;
        boolean finished;
        boolean backedUp;
        int frames;
        Signal.Bookmark resumedFrom;
        /** Gets the link that takes over. Null while there is no other replica. */
        Consumer<FakeLink> spare;

        FakeLink(Consumer<Signal> signals) {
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
        public Optional<DecoderLink> elsewhere(Signal.Bookmark bookmark, Credit credit, Consumer<Signal> newSignals) {
            if (spare == null) {
                return Optional.empty();
            }
            FakeLink other = new FakeLink(newSignals);
            other.resumedFrom = bookmark;
            spare.accept(other);
            return Optional.of(other);
        }
    }

    final Map<Stage, FakeLink> links = new EnumMap<>(Stage.class);
    final List<Outcome> published = new ArrayList<>();
    final List<Boolean> awaited = new ArrayList<>();
    final List<String> handedOff = new ArrayList<>();
    boolean kafkaReady = true;
    List<Line> lines;
    Consumer<String> failHandoff;

    private FakeLink open(Stage stage, Consumer<Signal> signals) {
        links.put(stage, new FakeLink(signals));
        return links.get(stage);
    }

    @Override
    public Link transcribe(AttemptId id, Task.Recording recording, boolean live, Consumer<Signal> signals) {
        awaited.add(live);
        return open(Stage.RECOGNISER, signals);
    }

    @Override
    public Link transcribe(AttemptId id, Upload upload, Consumer<Signal> signals) {
        throw new UnsupportedOperationException("uploads are tested over gRPC");
    }

    @Override
    public Link generate(AttemptId id, List<Line> lines, Task.Reply reply, OptionalInt lane, Consumer<Signal> signals) {
        this.lines = lines;
        return open(Stage.THINKER, signals);
    }

    @Override
    public Link decide(AttemptId id, List<Line> lines, Task.Decide decision, Consumer<Signal> signals) {
        throw new UnsupportedOperationException("decisions are tested over gRPC");
    }

    @Override
    public VoiceCatalogue voices() {
        return new VoiceCatalogue(List.of(), Map.of());
    }

    @Override
    public PacedLink speak(
            AttemptId id, Task.Voicing voicing, boolean wholeText, Credit credit, Consumer<Signal> signals) {
        return open(Stage.TALKER, signals);
    }

    @Override
    public DecoderLink decode(AttemptId id, String codec, Credit credit, Consumer<Signal> signals) {
        return open(Stage.CODEC2WAV, signals);
    }

    @Override
    public boolean isReady() {
        return kafkaReady;
    }

    @Override
    public Handoff handOff(AttemptId id, int lane, Consumer<String> onFailure) {
        failHandoff = onFailure;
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
