package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Failure;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Passage;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TurnEvent;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One response, from {@code response.created} to {@code response.done}.
 *
 * <pre>
 * WAITING   for its transcripts, and for the floor   to RUNNING or ENDED
 * RUNNING   its turn's events go to the client       to ENDED
 * ENDED     once
 * </pre>
 */
public final class Response {
    private enum State {
        WAITING,
        RUNNING,
        ENDED
    }

    private final String id;
    private final ResponseRequest request;
    private final Parts parts;
    private final List<Item> context;
    private final List<Hearing> awaited;
    private final @Nullable Hearing question;
    private final long origin;
    private final Output output;

    private State state = State.WAITING;
    private @Nullable Script script;
    private @Nullable Attempt attempt;
    private boolean adopted;

    /** The question is the speech that it answers, if any. */
    Response(String id, ResponseRequest request, @Nullable Hearing question, Parts parts) {
        this.id = id;
        this.request = request;
        this.question = question;
        this.parts = parts;
        context = request.say() != null
                ? List.of()
                : Objects.requireNonNullElseGet(request.input(), parts.history()::items);
        awaited = context.stream()
                .flatMap(Item::hearings)
                .filter(hearing -> !hearing.isOver() || hearing.equals(question))
                .toList();
        origin = question == null ? parts.host().nowMs() : question.speechEndedAt;
        output = new Output(this, request.options(), parts);
    }

    static String newId() {
        return Ids.next("resp");
    }

    /** Also that of its turn. */
    public String id() {
        return id;
    }

    public ResponseRequest request() {
        return request;
    }

    public boolean isSpoken() {
        return request.options().voicing() != null;
    }

    public List<Item> output() {
        return Collections.unmodifiableList(output.items);
    }

    boolean hasEnded() {
        return state == State.ENDED;
    }

    boolean isWaiting() {
        return state == State.WAITING;
    }

    boolean wasHeard() {
        return output.wasHeard();
    }

    /** Does nothing until its transcripts are there. {@code begun} may have an attempt that is doing the very same task. */
    void startIfReady(Function<Task, Optional<Attempt>> begun) {
        if (state != State.WAITING || !awaited.stream().allMatch(Hearing::isOver)) {
            return;
        }
        state = State.RUNNING;
        Optional<Failure> unheard =
                awaited.stream().map(Hearing::failure).filter(Objects::nonNull).findFirst();
        Task.Voicing voicing = request.options().voicing();
        if (unheard.isPresent()) {
            fail(unheard.get());
        } else if (request.say() == null) {
            script = parts.script(request.options(), context);
            run(script.reply(parts.id()), begun);
        } else {
            output.write(request.say());
            if (voicing == null) {
                end(Verdict.Status.COMPLETED, null, null);
            } else {
                run(new Task.Say(request.say(), voicing), begun);
            }
        }
    }

    /** With the status {@code INTERRUPTED} or {@code CANCELLED}. */
    void cancel(Verdict.Status status) {
        end(status, null, attempt == null ? null : attempt.cancel());
    }

    void fail(Failure failure) {
        end(Verdict.Status.FAILED, failure, attempt == null ? null : attempt.cancel());
    }

    private void run(Task task, Function<Task, Optional<Attempt>> begun) {
        Optional<Attempt> early = begun.apply(task);
        adopted = early.isPresent();
        attempt = early.orElseGet(() -> new Attempt(parts.host(), id, task));
        attempt.adopt(parts.origin().with(Objects.requireNonNullElse(request.metadata(), Map.of())), this::take);
    }

    private void take(TurnEvent event) {
        switch (event) {
            case Passage _, TurnEvent.Answer _ -> {}
            case TurnEvent.Text text -> output.write(text.text());
            case TurnEvent.Sound sound -> output.play(sound.pcm());
            case Outcome outcome -> {
                boolean cutShort =
                        outcome.finished() != null && outcome.finished().cutShort();
                Verdict.Status finished = cutShort ? Verdict.Status.OUT_OF_TOKENS : Verdict.Status.COMPLETED;
                end(outcome.failure() == null ? finished : Verdict.Status.FAILED, outcome.failure(), outcome);
                parts.changed().run();
            }
        }
    }

    private void end(Verdict.Status status, @Nullable Failure failure, @Nullable Outcome outcome) {
        if (state == State.ENDED) {
            return;
        }
        state = State.ENDED;
        // What did not fit beside other instructions or input may still fit the conversation's own.
        if (script != null && outcome != null && request.input() == null && !request.outOfBand()) {
            script.judgePictures(outcome);
            script.forgetDropped(outcome);
        }
        output.end(status, outcome);
        parts.caller()
                .responseDone(
                        this,
                        new Verdict(
                                status,
                                failure,
                                outcome == null ? null : outcome.finished(),
                                outcome == null ? null : outcome.turnId(),
                                timings(timeline(outcome)),
                                outcome == null || outcome.spoken() == null
                                        ? null
                                        : outcome.spoken().stop()));
        // Its turn holds all the reply's audio, and a conversation keeps its latest response.
        attempt = null;
    }

    private Timings timings(Outcome.@Nullable Timeline timeline) {
        boolean phrased = timeline != null
                && (timeline.firstFramesMs() > 0 || !timeline.words().isEmpty());
        return new Timings(
                adopted || (question != null && question.early && !question.guessedAt),
                since(output.firstAudioSentAt),
                question == null ? null : since(question.committedAt),
                question == null || question.words().isEmpty() ? null : since(question.transcribedAt),
                attempt == null ? null : since(attempt.firstTokenAt),
                attempt != null && timeline != null && phrased
                        ? since(attempt.startedAt + timeline.firstFramesMs())
                        : null,
                attempt == null ? null : since(attempt.firstAudioAt));
    }

    private @Nullable Long since(@Nullable Long moment) {
        return moment == null ? null : Math.max(0, moment - origin);
    }

    static Outcome.@Nullable Timeline timeline(@Nullable Outcome outcome) {
        return outcome == null || outcome.spoken() == null
                ? null
                : outcome.spoken().timeline();
    }
}
