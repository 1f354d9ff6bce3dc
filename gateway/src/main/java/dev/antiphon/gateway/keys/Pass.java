package dev.antiphon.gateway.keys;

import dev.antiphon.gateway.turn.Tenant;
import java.util.Optional;

/**
 * One request's or one socket's use of a key. A socket's turns overlap, as a transcript does with a reply, and together
 * they count as one concurrent turn: a conversation never shuts itself out. Thread-safe.
 */
public final class Pass implements Tenant {
    private final ApiKey key;
    private final Usage usage;
    private boolean socket;
    private boolean open;
    private int turns;

    Pass(ApiKey key, Usage usage) {
        this.key = key;
        this.usage = usage;
    }

    public ApiKey key() {
        return key;
    }

    public Optional<OverLimit> takeRequest() {
        return usage.takeRequest();
    }

    /** Unless it is refused, each of its turns is a request too, and {@link #closeSocket} follows. */
    public synchronized Optional<OverLimit> openSocket() {
        socket = true;
        Optional<OverLimit> refusal = usage.takeSocket();
        open = refusal.isEmpty();
        refusal = refusal.or(usage::takeRequest);
        refusal.ifPresent(_ -> closeSocket());
        return refusal;
    }

    /** Only the first call counts. */
    public synchronized void closeSocket() {
        if (open) {
            open = false;
            usage.returnSocket();
        }
    }

    @Override
    public String cacheSalt() {
        return key.cacheSalt();
    }

    @Override
    public synchronized Optional<String> enter() {
        Optional<OverLimit> refusal = socket ? usage.checkRate() : Optional.empty();
        if (turns == 0) {
            refusal = refusal.or(usage::takeTurn);
        }
        if (refusal.isEmpty()) {
            turns++;
        }
        return refusal.map(OverLimit::message);
    }

    @Override
    public synchronized void leave() {
        if (--turns == 0) {
            usage.returnTurn();
        }
    }

    @Override
    public synchronized void charge() {
        if (socket) {
            usage.charge();
        }
    }
}
