package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Stage;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TurnEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A clock that moves, and turns that go on, only when a test says so. */
final class FakeHost implements Host {
    /** Each word of a reply lasts this long. */
    static final int WORD_MS = 500;

    final class FakeJob implements Job {
        final String turnId;
        final Task task;
        boolean released;
        private final Consumer<TurnEvent> events;
        private final StringBuilder text = new StringBuilder();
        private final List<Outcome.WordEnd> words = new ArrayList<>();

        FakeJob(String turnId, Task task, Consumer<TurnEvent> events) {
            this.turnId = turnId;
            this.task = task;
            this.events = events;
        }

        void utter(String word) {
            text.append(word);
            words.add(new Outcome.WordEnd((words.size() + 1) * WORD_MS, text.length()));
            events.accept(new TurnEvent.Text(word));
            if (task.voicing() != null) {
                events.accept(new TurnEvent.Sound(new byte[WORD_MS * 48]));
            }
        }

        void hear(String transcript, String language) {
            events.accept(end(Outcome.Ending.COMPLETED, transcript, language));
        }

        void complete() {
            hear(null, "");
        }

        void fail() {
            events.accept(end(Outcome.Ending.FAILED, null, ""));
        }

        @Override
        public void release(Origin origin) {
            released = true;
        }

        @Override
        public Outcome cancel() {
            return end(Outcome.Ending.CANCELLED, null, "");
        }

        private Outcome end(Outcome.Ending ending, String heard, String language) {
            running.remove(this);
            Failure failure = ending == Outcome.Ending.FAILED
                    ? new Failure(Failure.Reason.STAGE_FAILED, Stage.THINKER, "broken")
                    : null;
            Outcome.Spoken spoken = new Outcome.Spoken(
                    "",
                    "",
                    "",
                    new byte[0],
                    new Outcome.Timings(0, 0, 0),
                    new Outcome.Timeline(0, words),
                    null,
                    new Outcome.Playout(0, 0),
                    Map.of(),
                    null,
                    null);
            return new Outcome(turnId, ending, failure, heard, language, text.toString(), List.of(), null, spoken);
        }
    }

    private record Due(long at, Runnable action) {}

    final List<FakeJob> running = new ArrayList<>();
    final List<EarlyStart> counted = new ArrayList<>();
    boolean roomToSpare = true;
    boolean mayGuess = true;
    private final List<Due> alarms = new ArrayList<>();
    private long now;

    void pass(long ms) {
        long end = now + ms;
        for (Optional<Due> next = due(end); next.isPresent(); next = due(end)) {
            alarms.remove(next.get());
            now = Math.max(now, next.get().at());
            next.get().action().run();
        }
        now = end;
    }

    boolean isStill() {
        return running.isEmpty() && alarms.isEmpty();
    }

    private Optional<Due> due(long by) {
        return alarms.stream().filter(alarm -> alarm.at() <= by).min(Comparator.comparingLong(Due::at));
    }

    @Override
    public long nowMs() {
        return now;
    }

    @Override
    public Alarm after(long delayMs, Runnable action) {
        Due due = new Due(now + delayMs, action);
        alarms.add(due);
        return () -> alarms.remove(due);
    }

    @Override
    public Job start(String turnId, Task task, Consumer<TurnEvent> events) {
        running.add(new FakeJob(turnId, task, events));
        return running.getLast();
    }

    @Override
    public boolean hasRoomToSpare() {
        return roomToSpare;
    }

    @Override
    public boolean mayGuess() {
        return mayGuess;
    }

    @Override
    public void count(EarlyStart step) {
        counted.add(step);
    }
}
