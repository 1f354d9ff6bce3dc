package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.Outcome.Ending;
import dev.antiphon.gateway.turn.Stages.AttemptId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What passes between one turn and the stages: it opens each stream in its time, and takes their signals. A failure is
 * thrown as {@link TurnAborted}. The {@link Turn}'s lock guards it.
 */
final class Exchange implements Failover.Streams {
    private final AttemptId id;
    private final Task task;
    private final Turns.Setup setup;
    private final Mailbox mailbox;
    private final Watchdog watchdog;
    private final Links links;
    private final Turn.Wiring wiring;
    private final Recognition recognition;
    private final @Nullable Relay relay;
    private final Failover failover;
    private final GivenText text = new GivenText();
    private final Repeats repeats = new Repeats();

    private boolean replying;
    private Thinking thinking;

    Exchange(AttemptId id, Turn.Request request, Turns.Setup setup, Mailbox mailbox, Consumer<Stage> tookOver) {
        this.id = id;
        task = request.task();
        this.setup = setup;
        this.mailbox = mailbox;
        links = new Links(setup.silenceLimit());
        watchdog = new Watchdog(links, setup.broker(), task.voicing() != null);
        wiring = new Turn.Wiring(setup.stages(), links, mailbox);
        recognition = new Recognition(wiring, request);
        thinking = new Thinking(wiring);
        failover = new Failover(id, wiring, this, tookOver);
        Task.Voicing voicing = task.voicing();
        relay = voicing == null
                ? null
                : new Relay(
                        wiring,
                        task,
                        new Speaker(wiring, voicing, task instanceof Task.Say),
                        new Soundtrack(
                                Soundtrack.Pace.of(voicing, request.live()), setup.nanoClock(), request.requestedAt()));
    }

    void start() {
        if (relay != null) {
            if (!setup.broker().isReady()) {
                throw TurnAborted.withoutKafka(setup.broker());
            }
            // Before the transcript is there, so that a full talker refuses before anything is computed.
            relay.openTalker(id);
        }
        recognition.openNext(failover.attempt());
        replyOncePrepared();
    }

    /** The letter is null if none came. */
    @Nullable
    TurnEvent step(Mailbox.@Nullable Letter letter, Duration waited) {
        links.listenedFor(waited);
        watchdog.waited(waited, letter == null ? null : letter.signal());
        TurnEvent event = letter == null ? null : handle(letter.from(), letter.signal());
        Optional<Failure> silence = failover.waited(waited, event == null);
        if (silence.isPresent()) {
            throw abort(silence.get());
        }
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
            watchdog.check();
        }
        return event;
    }

    boolean isDone() {
        return replying && links.first().isEmpty();
    }

    void dictate(String more) {
        text.append(more);
    }

    void endDictation() {
        text.end();
    }

    List<TimedWord> takeWords() {
        return relay().takeWords(text.soFar());
    }

    void release() {
        if (relay != null) {
            relay.release();
        }
    }

    /** Closes every stream. */
    Outcome end(Ending ending, @Nullable Failure failure) {
        links.cancelAll();
        text.abandon();
        String reply = text.soFar().toString();
        Outcome.Spoken spoken = relay == null ? null : relay.spoken(reply, ending == Ending.COMPLETED);
        return new Outcome(
                id.turn(),
                ending,
                failure,
                recognition.prompt.lastHeard(),
                recognition.language(),
                reply,
                List.copyOf(thinking.calls),
                thinking.finished,
                spoken);
    }

    private @Nullable TurnEvent handle(Stage from, Signal signal) {
        links.heardFrom(from);
        if (!(signal instanceof Signal.Alive || signal instanceof Signal.Failed)) {
            failover.answered(from);
        }
        switch (signal) {
            case Signal.Alive _ -> {}
            case Signal.Heard heard -> recognition.heard(heard);
            case Signal.HeardPart part -> {
                return repeats.unlessGiven(part.passage());
            }
            case Signal.Answered answered -> {
                return repeats.unlessGiven(answered.answer());
            }
            case Signal.Weighed token -> thinking.weighed(token.logprobs());
            case Signal.Called called -> thinking.calls.add(called.call());
            case Signal.Accepted accepted -> {
                relay().accept(accepted, failover.attempt());
                // A thinker that has begun writes to the lane of the talker that was lost.
                if (replying) {
                    relay().speaker().handOff(text, setup.broker());
                }
            }
            case Signal.Frames frames -> relay().forward(frames);
            case Signal.Stopped stopped -> relay().stopped(stopped.stop());
            case Signal.Finished end -> {
                thinking.finished = end;
                text.end();
            }
            case Signal.Failed failed -> {
                if (!failover.survives(failed.failure())) {
                    throw abort(failed.failure());
                }
            }
            case Signal.Text more -> {
                text.append(more.text());
                return thinking.wrote(more.text());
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

    @Override
    public boolean hasFinished(Stage stage) {
        return switch (stage) {
            case RECOGNISER -> recognition.hasTranscript();
            case THINKER -> thinking.finished != null;
            case TALKER -> relay().hasStopped();
            case CODEC2WAV -> false;
        };
    }

    @Override
    public void complete(Stage stage) {
        closed(stage);
    }

    @Override
    public List<Stages.Peer> peers(Stage stage) {
        boolean textCanCross = relay == null || setup.broker().isReady();
        return switch (stage) {
            case RECOGNISER -> setup.stages().peers(stage, "");
            case THINKER ->
                hasWritten() || !textCanCross ? List.of() : setup.stages().peers(stage, "");
            case TALKER -> textCanCross ? relay().speaker().peers() : List.of();
            case CODEC2WAV -> relay().decoder().peers();
        };
    }

    @Override
    public void reopen(Stage stage, boolean refused) {
        switch (stage) {
            case RECOGNISER -> {
                startAgain();
                recognition.openNext(failover.attempt());
            }
            case THINKER -> {
                startAgain();
                thinking = new Thinking(wiring);
                text.abandon();
                // Slices of the lost attempt may have reached the talker, or still may. It takes none of them once it
                // is open for the next.
                if (relay != null && !refused) {
                    failover.restart(Stage.TALKER);
                }
            }
            case TALKER -> {
                text.abandon();
                relay().openTalker(failover.attempt());
            }
            case CODEC2WAV -> relay().moveDecoder(failover.attempt());
        }
    }

    private void startAgain() {
        replying = false;
        repeats.startAgain();
    }

    /** The talker may have had the thinker's first tokens before the gateway. */
    private boolean hasWritten() {
        return !text.soFar().isEmpty() || (relay != null && !relay.speaker().hasSaidNothing());
    }

    private TurnAborted abort(Failure failure) {
        return failure.stage() == Stage.THINKER && failure.reason() == Reason.STAGE_UNAVAILABLE && hasWritten()
                ? new TurnAborted(failure.reason(), failure.stage(), "the reply broke off, since " + failure.message())
                : new TurnAborted(failure);
    }

    private @Nullable TurnEvent closed(Stage stage) {
        links.remove(stage);
        switch (stage) {
            case RECOGNISER -> {
                recognition.closed();
                repeats.checkAllCameAgain();
                recognition.openNext(failover.attempt());
            }
            case THINKER -> thinking.closed();
            case TALKER -> relay().talkerClosed();
            case CODEC2WAV -> {
                return sound(relay().decoderClosed());
            }
        }
        return null;
    }

    private void replyOncePrepared() {
        Optional<Speaker.Lane> lane =
                relay == null ? Optional.empty() : relay.speaker().lane();
        Prompt prompt = recognition.prompt;
        if (replying || prompt.nextUnheard().isPresent() || (relay != null && lane.isEmpty())) {
            return;
        }
        replying = true;
        AttemptId attempt = failover.attempt();
        switch (task) {
            case Task.Transcribe _ -> {}
            case Task.TranscribeFile file -> recognition.open(attempt, file.upload());
            case Task.Say say -> {
                dictate(say.text());
                endDictation();
                relay().speaker().handOff(text, setup.broker());
            }
            case Task.Dictate _ -> relay().speaker().handOff(text, setup.broker());
            case Task.Reply reply -> thinking.open(attempt, prompt, reply, lane);
            case Task.Decide decide -> thinking.open(attempt, prompt, decide);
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
