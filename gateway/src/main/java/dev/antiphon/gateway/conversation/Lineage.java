package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Task;
import dev.antiphon.gateway.turn.Turn;
import dev.antiphon.stage.trace.TurnContext;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts a reply in the trace of the utterance that it answers, though each is a turn of its own. */
final class Lineage {
    /** That of the handshake, in which the client may have named a parent. */
    private final TurnContext client = TurnContext.current();

    /** The last to be transcribed, until it is answered or withdrawn. */
    private @Nullable Turn utterance;

    Turn start(Task task, Supplier<Turn> starter) {
        boolean transcribes = task instanceof Task.Transcribe;
        try (var _ = (transcribes || utterance == null ? client : utterance.context()).enter()) {
            Turn turn = starter.get();
            if (transcribes) {
                utterance = turn;
            }
            return turn;
        }
    }

    void answered() {
        utterance = null;
    }

    void cancelled(Turn turn) {
        if (turn.equals(utterance)) {
            utterance = null;
        }
    }
}
