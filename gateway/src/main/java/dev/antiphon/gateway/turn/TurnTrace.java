package dev.antiphon.gateway.turn;

import dev.antiphon.stage.trace.Span;
import dev.antiphon.stage.trace.TurnContext;
import java.time.Duration;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A turn's own span, and the time to its first token. The {@link Turn}'s lock guards it. An early start's span stays
 * open until a response adopts it; one that is dropped is named {@code discarded}, and is never an error.
 */
final class TurnTrace {
    final TurnContext context;

    private final Turn.Request request;
    private final LongSupplier nanoClock;
    private final boolean awaitsRelease;
    private @Nullable Duration firstToken;
    private boolean sounded;
    private boolean released;

    /** Under the span that this thread is in. */
    TurnTrace(String turnId, Turn.Request request, LongSupplier nanoClock) {
        this.request = request;
        this.nanoClock = nanoClock;
        Task task = request.task();
        boolean utterance = request.live() && task instanceof Task.Transcribe;
        boolean prefill = task instanceof Task.Reply reply
                && reply.dialogue() != null
                && reply.dialogue().prefillOnly();
        awaitsRelease = !utterance && !prefill;
        Span parent = prefill ? Span.NONE : TurnContext.current().span();
        context = new TurnContext(turnId, parent).start(utterance ? "utterance" : "turn", Span.Kind.SERVER);
        context.span().set("antiphon.turn.task", task(task));
    }

    /** Returns the event. */
    @Nullable
    TurnEvent saw(@Nullable TurnEvent event) {
        if (event instanceof TurnEvent.Text && firstToken == null) {
            firstToken = Duration.ofNanos(nanoClock.getAsLong() - request.requestedAt());
            context.span().note("first token");
        } else if (event instanceof TurnEvent.Sound && !sounded) {
            sounded = true;
            context.span().note("first audio");
        }
        return event;
    }

    /** From the end of the request. Null for a live turn, which counts from a moment that its conversation knows. */
    @Nullable
    Duration firstToken() {
        return request.live() ? null : firstToken;
    }

    void released(Origin origin) {
        released = true;
        if (request.live()) {
            context.span().note("released");
            context.span().set("antiphon.conversation.id", origin.conversationId());
        }
    }

    /** For a turn that has ended. */
    void settle(Outcome outcome) {
        if (released || !awaitsRelease) {
            Span span = context.span();
            span.set("antiphon.turn.ending", outcome.ending().name().toLowerCase(Locale.ROOT));
            Failure failure = outcome.failure();
            if (failure != null) {
                span.set("antiphon.turn.failed_stage", failure.stage().name().toLowerCase(Locale.ROOT));
                span.fail(failure.reason().name().toLowerCase(Locale.ROOT));
            }
            if (outcome.spoken() != null) {
                span.set("antiphon.turn.audio_ms", outcome.spoken().timings().audioMs());
                span.set("antiphon.turn.underrun_ms", outcome.spoken().playout().worstUnderrunMs());
            }
            span.end();
        }
    }

    /** Nobody will release the turn now. */
    void dropped() {
        if (awaitsRelease && !released) {
            context.span().rename("discarded");
            context.span().end();
        }
    }

    private static String task(Task task) {
        return switch (task) {
            case Task.Transcribe _, Task.TranscribeFile _ -> "transcription";
            case Task.Say _, Task.Dictate _ -> "speech";
            case Task.Reply _ -> "reply";
            case Task.Decide _ -> "decision";
        };
    }
}
