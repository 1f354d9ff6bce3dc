package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Origin;
import dev.antiphon.gateway.turn.Outcome;
import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.TurnEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A reply's turn, whose events are held back until a response adopts it. The turn's credit bounds what is held. */
final class Attempt {
    final String responseId;
    final Task task;
    // On the host's clock.
    final long startedAt;

    @Nullable
    Long firstTokenAt;

    @Nullable
    Long firstAudioAt;

    private final Host host;
    private final Host.Job job;
    private final List<TurnEvent> held = new ArrayList<>();
    private Consumer<TurnEvent> listener = held::add;

    Attempt(Host host, String responseId, Task task) {
        this.responseId = responseId;
        this.host = host;
        this.task = task;
        startedAt = host.nowMs();
        job = host.start(responseId, task, this::take);
    }

    boolean hasFailed() {
        return !held.isEmpty() && held.getLast() instanceof Outcome outcome && outcome.failure() != null;
    }

    void adopt(Origin origin, Consumer<TurnEvent> adopter) {
        job.release(origin);
        listener = adopter;
        held.forEach(adopter);
        held.clear();
    }

    Outcome cancel() {
        return job.cancel();
    }

    private void take(TurnEvent event) {
        if (event instanceof TurnEvent.Text && firstTokenAt == null) {
            firstTokenAt = host.nowMs();
        } else if (event instanceof TurnEvent.Sound && firstAudioAt == null) {
            firstAudioAt = host.nowMs();
        }
        listener.accept(event);
    }
}
