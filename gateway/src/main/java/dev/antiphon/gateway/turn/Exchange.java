package dev.antiphon.gateway.turn;

import dev.antiphon.gateway.turn.Failure.Reason;
import dev.antiphon.gateway.turn.Outcome.Ending;
import dev.antiphon.gateway.turn.Stages.AttemptId;
import dev.antiphon.gateway.turn.Task.Message;
import dev.antiphon.gateway.turn.Task.Recording;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What passes between one turn and the stages: it opens each stream in its time, and takes their signals. A failure is
 * thrown as {@link TurnAborted}. The {@link Turn}'s lock guards it.
 */
final class Exchange {
    /** A chat's longer recording is bulk work, which must not get ahead of replies that are being spoken. */
    static final Duration AWAITED_LENGTH = Duration.ofSeconds(30);

    private final AttemptId id;
    private final Task task;
    private final Turns.Setup setup;
    private final boolean live;
    private final Mailbox mailbox;
    private final Watchdog watchdog;
    private final Links links;
    private final Prompt prompt;
    private final @Nullable Relay relay;
    private final StringBuilder text = new StringBuilder();
    private final GivenText given = new GivenText();
    private final List<Task.ToolCall> calls = new ArrayList<>();
    private final List<TokenLogprobs> logprobsOfNextText = new ArrayList<>();

    private boolean replying;
    private @Nullable String transcript;
    private String language = "";
    private Signal.@Nullable Finished finished;

    Exchange(AttemptId id, Turn.Request request, Turns.Setup setup, Mailbox mailbox) {
        this.id = id;
        task = request.task();
        live = request.live();
        this.setup = setup;
        this.mailbox = mailbox;
        links = new Links(setup.silenceLimit());
        watchdog = new Watchdog(links, setup.broker(), task.voicing() != null);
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
                        new Turn.Wiring(setup.stages(), links, mailbox),
                        voicing,
                        new Soundtrack(pace(voicing), setup.nanoClock(), request.requestedAt()));
    }

    private Soundtrack.Pace pace(Task.Voicing voicing) {
        if (live) {
            return Soundtrack.Pace.LIVE;
        }
        return voicing.streamed() ? Soundtrack.Pace.STREAM : Soundtrack.Pace.FILE;
    }

    void start() {
        if (relay != null) {
            if (!setup.broker().isReady()) {
                throw TurnAborted.withoutKafka();
            }
            // Before the transcript is there, so that a full talker refuses before anything is computed.
            relay.open(task instanceof Task.Say);
        }
        transcribeNext();
        replyOncePrepared();
    }

    /** The letter is null if none came. */
    @Nullable
    TurnEvent step(Mailbox.@Nullable Letter letter, Duration waited) {
        watchdog.waited(waited, letter != null && !(letter.signal() instanceof Signal.Alive));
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
            watchdog.lost().ifPresent(this::abortUnlessSurvived);
            watchdog.check();
        }
        return event;
    }

    boolean isDone() {
        return replying && links.first().isEmpty();
    }

    void dictate(String more) {
        text.append(more);
        given.append(more);
    }

    void endDictation() {
        given.end();
    }

    List<TimedWord> takeWords() {
        return relay().takeWords(text);
    }

    void release() {
        if (relay != null) {
            relay.release();
        }
    }

    /** Closes every stream. */
    Outcome end(Ending ending, @Nullable Failure failure) {
        links.cancelAll();
        given.abandon();
        String reply = text.toString();
        Outcome.Spoken spoken = relay == null ? null : relay.spoken(reply, ending == Ending.COMPLETED);
        return new Outcome(
                id.turn(), ending, failure, prompt.lastHeard(), language, reply, List.copyOf(calls), finished, spoken);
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
            case Signal.Stopped stopped -> relay().stopped(stopped.stop());
            case Signal.Finished end -> finished = end;
            case Signal.Failed failed -> abortUnlessSurvived(failed.failure());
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

    private void abortUnlessSurvived(Failure failure) {
        if (relay == null || !relay.survives(failure)) {
            throw new TurnAborted(failure);
        }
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
        if (replying || prompt.nextUnheard().isPresent() || (relay != null && lane.isEmpty())) {
            return;
        }
        replying = true;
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
                        setup.stages().decide(id, prompt.lines(), decide, mailbox.slotFor(Stage.THINKER)));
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
