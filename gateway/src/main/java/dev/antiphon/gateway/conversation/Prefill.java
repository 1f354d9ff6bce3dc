package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Task;
import org.jspecify.annotations.Nullable;

/** Has the thinker read the history between turns, so that the next reply computes only the new question. */
final class Prefill {
    /** Clients change several things in a row, and often ask for a response at once. */
    static final int DEBOUNCE_MS = 100;

    private final Parts parts;
    private Host.@Nullable Alarm alarm;
    private Host.@Nullable Job job;
    private @Nullable Task latest;

    Prefill(Parts parts) {
        this.parts = parts;
    }

    /** Replaces any earlier wish. One that is under way goes on, as the next will mostly build on it. */
    void schedule(ReplyOptions options) {
        postpone();
        if (job == null) {
            alarm = parts.host().after(DEBOUNCE_MS, () -> start(options));
        }
    }

    void postpone() {
        if (alarm != null) {
            alarm.cancel();
            alarm = null;
        }
    }

    /** Makes way for a reply. */
    void stop() {
        postpone();
        if (job != null) {
            job.cancel();
            job = null;
            latest = null;
        }
    }

    private void start(ReplyOptions options) {
        Script script = parts.script(options, parts.history().items());
        Task.Reply task = script.prefill(parts.id());
        if (task.messages().isEmpty() || task.equals(latest) || !parts.host().hasRoomToSpare()) {
            return;
        }
        latest = task;
        job = parts.host().start(task, event -> {
            if (event instanceof Outcome outcome) {
                job = null;
                script.forgetDropped(outcome);
                parts.changed().run();
            }
        });
    }
}
