package dev.antiphon.asr;

import dev.antiphon.asr.scoring.PendingTurn;
import dev.antiphon.stage.trace.Span;
import dev.antiphon.stage.trace.Tracing;
import dev.antiphon.stage.trace.TurnContext;
import dev.antiphon.v1.ScoredTurn;

/** Has the thread that makes it work for a spoken turn, at the end of that turn's trace, until it is closed. */
final class ScoreSpan implements AutoCloseable {
    private final Span span;
    private final TurnContext.Scope scope;
    private boolean reported;

    ScoreSpan(Tracing tracing, PendingTurn<?> turn) {
        Span sender = turn.trace().isEmpty() ? Span.NONE : tracing.parent(turn.trace());
        TurnContext scoring = new TurnContext(turn.id(), sender).start("score", Span.Kind.CONSUMER);
        span = scoring.span();
        span.set("messaging.system", "kafka");
        scope = scoring.enter();
    }

    void reported(ScoredTurn event) {
        reported = true;
        if (event.getUnscoredReason().isEmpty()) {
            span.set("antiphon.score.reference_words", event.getReferenceWords());
            span.set("antiphon.score.edits", event.getSubstitutions() + event.getDeletions() + event.getInsertions());
        } else {
            span.fail(event.getExpired() ? "expired" : "unscored");
        }
    }

    @Override
    public void close() {
        if (!reported) {
            span.fail("interrupted");
        }
        span.end();
        scope.close();
    }
}
