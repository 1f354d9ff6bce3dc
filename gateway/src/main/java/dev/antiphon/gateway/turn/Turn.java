package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.Outcome.Ending;
import dev.antiphon.gateway.turn.Stages.AttemptId;
import dev.antiphon.gateway.turn.Task.Message;
import dev.antiphon.gateway.turn.Task.Recording;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One turn. Its listener drives it by calling {@link #advance}, so a slow listener slows this turn and no other. Any
 * thread may cancel it.
 *
 * <pre>
 * PREPARING  recordings are transcribed while a talker is found    to REPLYING or ENDED
 * REPLYING   text flows to the talker, and audio to the listener   to ENDED
 * ENDED      once: completed, cancelled or failed; every stream is closed
 * </pre>
 *
 * <p>A live turn is paced by its listener's playback, and is neither counted nor scored until it is {@link #release
 * released}.
 */
public final class Turn implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Turn.class);

    /** The longest wait of one step, and the most that a step counts towards a deadline, however long it took. */
    static final Duration TICK = Duration.ofMillis(100);

    /** For stages that send heartbeats and nothing else. */
    static final Duration STALL_LIMIT = Duration.ofMinutes(10);

    /** Speech whose text has crossed Kafka goes on without it. Speech that stalls meanwhile is waiting in vain. */
    static final Duration STALL_LIMIT_WITHOUT_KAFKA = Duration.ofSeconds(5);

    /** A chat's longer recording is bulk work, which must not get ahead of replies that are being spoken. */
    static final Duration AWAITED_LENGTH = Duration.ofSeconds(30);

    private enum State {
        PREPARING,
        REPLYING,
        ENDED
    }

    record Wiring(Stages stages, Links links, Mailbox mailbox) {}

    /** Keeps count of turns. It must not wait. */
    interface Ledger {
        /** The turn has become one that counts. */
        void opened();

        /** Of every turn. */
        void stopped(Outcome outcome);

        /** Of a turn that counts, once it has also stopped. */
        void closed(Outcome outcome, Origin origin);
    }

    /** A live turn's listener is a person in a conversation. */
    record Request(Task task, long requestedAt, boolean live) {}

    private final AttemptId id;
    private final Task task;
    private final Turns.Setup setup;
    private final boolean live;
    private final Ledger ledger;
    private final Mailbox mailbox = new Mailbox();
    private final Links links;
    private final Prompt prompt;
    private final @Nullable Relay relay;
    private final StringBuilder text = new StringBuilder();
    private final GivenText given = new GivenText();
    private final List<Task.ToolCall> calls = new ArrayList<>();
    private final List<TokenLogprobs> logprobsOfNextText = new ArrayList<>();

    private State state = State.PREPARING;
    /** Null until it is released. */
    private @Nullable Origin origin;

    private @Nullable String transcript;
    private String language = "";
    private Signal.@Nullable Finished finished;
    private Duration stalled = Duration.ZERO;
    private @Nullable Outcome outcome;

    Turn(AttemptId id, Request request, Turns.Setup setup, Ledger ledger) {
        this.id = id;
        task = request.task();
        live = request.live();
        this.setup = setup;
        this.ledger = ledger;
        links = new Links(setup.silenceLimit());
        prompt = new Prompt(
                switch (task) {
                    case Task.Transcribe transcribe -> List.of(new Message("user", List.of(transcribe.recording())));
                    case Task.Say _, Task.Dictate _, Task.TranscribeFile _ -> List.of();
                    case Task.Reply reply -> reply.messages();
                    case Task.Decide decide -> decide.messages();
                });
        Task.Voicing voicing = task.voicing();
        relay = voicing == null
                ? null
                : new Relay(
                        id,
                        new Wiring(setup.stages(), links, mailbox),
                        voicing,
                        new Soundtrack(pace(voicing), setup.nanoClock(), request.requestedAt()));
    }

    private Soundtrack.Pace pace(Task.Voicing voicing) {
        if (live) {
            return Soundtrack.Pace.LIVE;
        }
        return voicing.streamed() ? Soundtrack.Pace.STREAM : Soundtrack.Pace.FILE;
    }

    public String id() {
        return id.turn();
    }

    /** Takes one step, which waits a tenth of a second at most. After the end it gives the outcome, and nothing else. */
    public Optional<TurnEvent> advance() throws InterruptedException {
        return advance(TICK);
    }

    Optional<TurnEvent> advance(Duration patience) throws InterruptedException {
        synchronized (this) {
            if (state == State.REPLYING && links.first().isEmpty()) {
                end(Ending.COMPLETED, null);
            }
            if (outcome != null) {
                return Optional.of(outcome);
            }
        }
        long before = setup.nanoClock().getAsLong();
        Mailbox.Letter letter = mailbox.take(patience);
        long waited = Math.min(setup.nanoClock().getAsLong() - before, TICK.toNanos());
        return Optional.ofNullable(step(letter, Duration.ofNanos(waited)));
    }

    /** Adds whole code points to the text of a {@link Task.Dictate}, from any thread. It does not wait. */
    public synchronized void dictate(String more) {
        if (state != State.ENDED) {
            text.append(more);
            given.append(more);
        }
    }

    /** The turn completes once all that was dictated has been spoken. */
    public synchronized void endDictation() {
        if (state != State.ENDED) {
            given.end();
        }
    }

    /** The words that have been timed since the last call. Each is there before any of its audio is given. */
    public synchronized List<TimedWord> takeWords() {
        return relay().takeWords(text);
    }

    /** Cancels the turn in every stage, unless it has ended. */
    @Override
    public synchronized void close() {
        end(Ending.CANCELLED, null);
    }

    /** Closes the turn, and says how far it got. */
    public synchronized Outcome cancel() {
        close();
        return Objects.requireNonNull(outcome);
    }

    /** From now on the turn counts, and its listener plays its audio. It may have ended already. */
    public synchronized void release(Origin origin) {
        if (this.origin != null) {
            return;
        }
        this.origin = origin;
        ledger.opened();
        if (outcome != null) {
            ledger.closed(outcome, origin);
        } else if (relay != null) {
            relay.release();
        }
    }

    synchronized void start() {
        try {
            if (relay != null) {
                if (!setup.broker().isReady()) {
                    throw TurnAborted.withoutKafka();
                }
                // Before the transcript is there, so that a full talker refuses before anything is computed.
                relay.open(task instanceof Task.Say);
            }
            transcribeNext();
            replyOncePrepared();
        } catch (RuntimeException e) {
            fail(e, Stage.THINKER);
        }
    }

    private synchronized @Nullable TurnEvent step(Mailbox.@Nullable Letter letter, Duration waited) {
        if (state == State.ENDED) {
            return outcome;
        }
        try {
            links.listenedFor(waited);
            stalled = letter == null || letter.signal() instanceof Signal.Alive ? stalled.plus(waited) : Duration.ZERO;
            TurnEvent event = letter == null ? null : handle(letter.from(), letter.signal());
            replyOncePrepared();
            if (relay != null) {
                relay.waited(waited);
            }
            for (Stage stage : Stage.values()) {
                if (stage != Stage.TALKER || relay == null || !relay.isBackedUp()) {
                    links.resume(stage);
                }
            }
            if (event == null && mailbox.isEmpty()) {
                checkDeadlines();
            }
            return event;
        } catch (RuntimeException e) {
            fail(e, letter == null ? Stage.THINKER : letter.from());
            return outcome;
        }
    }

    private @Nullable TurnEvent handle(Stage from, Signal signal) {
        links.heardFrom(from);
        switch (signal) {
            case Signal.Alive _ -> {}
            case Signal.Heard heard -> {
                transcript = heard.text();
                language = heard.language();
            }
            case Signal.HeardPart part -> {
                return part.passage();
            }
            case Signal.Answered answered -> {
                return answered.answer();
            }
            case Signal.Weighed token -> logprobsOfNextText.add(token.logprobs());
            case Signal.Called called -> calls.add(called.call());
            case Signal.Accepted accepted -> relay().accept(accepted);
            case Signal.Frames frames -> relay().forward(frames);
            case Signal.Finished end -> finished = end;
            case Signal.Failed failed -> throw new TurnAborted(failed.failure());
            case Signal.Text more -> {
                text.append(more.text());
                var event = new TurnEvent.Text(more.text(), List.copyOf(logprobsOfNextText));
                logprobsOfNextText.clear();
                return event;
            }
            case Signal.Sound sound -> {
                return sound(relay().play(sound));
            }
            case Signal.Closed _ -> {
                return closed(from);
            }
        }
        return null;
    }

    private @Nullable TurnEvent closed(Stage stage) {
        links.remove(stage);
        switch (stage) {
            case RECOGNISER -> {
                if (transcript == null) {
                    throw TurnAborted.stoppedEarly(stage);
                }
                prompt.heard(transcript);
                transcribeNext();
            }
            case THINKER -> {
                if (finished == null) {
                    throw TurnAborted.stoppedEarly(stage);
                }
            }
            case TALKER -> relay().talkerClosed();
            case CODEC2WAV -> {
                return sound(relay().decoderClosed());
            }
        }
        return null;
    }

    private void transcribeNext() {
        transcript = null;
        Optional<Recording> next = prompt.nextUnheard();
        if (next.isPresent()) {
            boolean forThinker = task instanceof Task.Reply || task instanceof Task.Decide;
            boolean awaited = live || (forThinker && next.get().length().compareTo(AWAITED_LENGTH) <= 0);
            links.add(
                    Stage.RECOGNISER,
                    setup.stages().transcribe(id, next.get(), awaited, mailbox.slotFor(Stage.RECOGNISER)));
        }
    }

    private void replyOncePrepared() {
        OptionalInt lane = relay == null ? OptionalInt.empty() : relay.lane();
        if (state != State.PREPARING || prompt.nextUnheard().isPresent() || (relay != null && lane.isEmpty())) {
            return;
        }
        state = State.REPLYING;
        switch (task) {
            case Task.Transcribe _ -> {}
            case Task.TranscribeFile file ->
                links.add(
                        Stage.RECOGNISER,
                        setup.stages().transcribe(id, file.upload(), mailbox.slotFor(Stage.RECOGNISER)));
            case Task.Say say -> {
                dictate(say.text());
                endDictation();
                handOff(lane.orElseThrow());
            }
            case Task.Dictate _ -> handOff(lane.orElseThrow());
            case Task.Reply reply ->
                links.add(
                        Stage.THINKER,
                        setup.stages().generate(id, prompt.lines(), reply, lane, mailbox.slotFor(Stage.THINKER)));
            case Task.Decide decide ->
                links.add(
                        Stage.THINKER,
                        setup.stages().decide(id, prompt.lines(), decide.questions(), mailbox.slotFor(Stage.THINKER)));
        }
    }

    private void handOff(int lane) {
        Consumer<Signal> signals = mailbox.slotFor(Stage.TALKER);
        given.sendTo(setup.broker()
                .handOff(
                        id,
                        lane,
                        reason -> signals.accept(
                                new Signal.Failed(new Failure(Reason.KAFKA_UNAVAILABLE, Stage.TALKER, reason)))));
    }

    private void checkDeadlines() {
        links.lost().ifPresent(stage -> {
            throw new TurnAborted(Reason.STAGE_UNAVAILABLE, stage, "the " + stage + " stopped answering");
        });
        if (relay != null
                && stalled.compareTo(STALL_LIMIT_WITHOUT_KAFKA) > 0
                && !setup.broker().isReady()) {
            throw TurnAborted.withoutKafka();
        }
        if (stalled.compareTo(STALL_LIMIT) > 0) {
            Stage stage = links.first().orElse(Stage.THINKER);
            throw new TurnAborted(
                    Reason.STAGE_FAILED,
                    stage,
                    "the " + stage + " made no progress for " + STALL_LIMIT.toMinutes() + " minutes");
        }
    }

    private void fail(RuntimeException cause, Stage suspect) {
        if (cause instanceof TurnAborted aborted) {
            end(Ending.FAILED, aborted.failure);
        } else {
            LOG.error("Turn {} met an unexpected fault", id.turn(), cause);
            end(Ending.FAILED, new Failure(Reason.STAGE_FAILED, suspect, "the turn failed: " + cause.getMessage()));
        }
    }

    private void end(Ending ending, @Nullable Failure failure) {
        if (state == State.ENDED) {
            return;
        }
        state = State.ENDED;
        links.cancelAll();
        given.abandon();
        String reply = text.toString();
        Outcome.Spoken spoken = relay == null ? null : relay.spoken(reply, ending == Ending.COMPLETED);
        outcome = new Outcome(
                id.turn(), ending, failure, prompt.lastHeard(), language, reply, List.copyOf(calls), finished, spoken);
        ledger.stopped(outcome);
        if (origin != null) {
            ledger.closed(outcome, origin);
        }
    }

    private Relay relay() {
        if (relay == null) {
            throw new IllegalStateException("this turn is not spoken");
        }
        return relay;
    }

    private static @Nullable TurnEvent sound(byte[] pcm) {
        return pcm.length == 0 ? null : new TurnEvent.Sound(pcm);
    }
}
