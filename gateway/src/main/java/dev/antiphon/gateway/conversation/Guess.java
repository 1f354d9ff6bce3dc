package dev.antiphon.gateway.conversation;

import dev.antiphon.gateway.turn.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The second half of an early start: a reply begun before anybody has asked for one, and unseen unless somebody does. */
final class Guess {
    /** How long after a turn's end a client that asks for its own responses may take to ask. */
    static final int PATIENCE_MS = 3_000;

    private final Parts parts;
    private @Nullable Attempt attempt;
    private Host.@Nullable Alarm expiry;
    private boolean idClaimed;

    Guess(Parts parts) {
        this.parts = parts;
    }

    boolean isRunning() {
        return attempt != null;
    }

    /** Begins a reply once, if there is room. An attempt lives only while a response would ask for exactly the same. */
    void follow(Hearing hearing, ReplyOptions options) {
        List<Item> items = new ArrayList<>(parts.history().items());
        if (hearing.item == null) {
            items.add(new Item("", new Item.Message("user", List.of(hearing))));
        }
        Task task = parts.script(options, items).reply(parts.id());
        if (!hearing.guessedAt) {
            discard();
            if (!parts.host().mayGuess()) {
                hearing.shed = true;
                return;
            }
            if (!parts.host().hasRoomToSpare()) {
                hearing.shed = true;
                parts.host().count(EarlyStart.SHED);
                return;
            }
            hearing.guessedAt = true;
            idClaimed = false;
            attempt = new Attempt(parts.host(), Response.newId(), task);
        } else if (attempt != null && !attempt.task.equals(task)) {
            discard();
        }
        if (attempt != null && hearing.item != null && expiry == null) {
            expiry = parts.host().after(PATIENCE_MS, () -> {
                discard();
                parts.changed().run();
            });
        }
    }

    /** A response's id is its turn's, and is told before the turn is chosen. So the first that may adopt this takes its id. */
    Optional<String> claimId() {
        Optional<String> id =
                Optional.ofNullable(attempt).filter(_ -> !idClaimed).map(begun -> begun.responseId);
        idClaimed = true;
        return id;
    }

    /** One that has failed is not offered, so that its error stays unseen and the response tries again. */
    Optional<Attempt> take(String responseId, Task task) {
        Optional<Attempt> match = Optional.ofNullable(attempt)
                .filter(begun -> begun.responseId.equals(responseId) && begun.task.equals(task) && !begun.hasFailed());
        if (match.isPresent()) {
            attempt = null;
        }
        discard();
        return match;
    }

    void discard() {
        if (attempt != null) {
            attempt.cancel();
            attempt = null;
        }
        if (expiry != null) {
            expiry.cancel();
            expiry = null;
        }
    }
}
