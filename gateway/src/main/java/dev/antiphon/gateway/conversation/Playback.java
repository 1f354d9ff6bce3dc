package dev.antiphon.gateway.conversation;

import java.util.HashMap;
import java.util.Map;

/** An estimate of the client's player, which plays each piece as soon as it has come and the one before is over. */
final class Playback {
    private final Host host;
    private final Map<Item, Delivery> queued = new HashMap<>();

    Playback(Host host) {
        this.host = host;
    }

    void sent(Item item, Delivery delivery, int lengthMs) {
        delivery.playedAt = endsAt() + lengthMs - delivery.sentMs;
        delivery.sentMs = lengthMs;
        queued.put(item, delivery);
        long now = host.nowMs();
        queued.values().removeIf(other -> other.playedAt < now);
    }

    /** Now, if nothing is playing. */
    long endsAt() {
        return queued.values().stream().mapToLong(delivery -> delivery.playedAt).reduce(host.nowMs(), Math::max);
    }

    /** Or waiting to be played. */
    boolean isPlaying(Item item) {
        Delivery delivery = queued.get(item);
        return delivery != null && delivery.playedAt > host.nowMs();
    }

    /** The client has dropped what it had left of this item. */
    void drop(Item item) {
        queued.remove(item);
    }

    /** The client has emptied its player, so each item keeps only what had been played. */
    void interrupt() {
        queued.forEach((item, delivery) -> item.cutAt(delivery.playedMs(host.nowMs())));
        queued.clear();
    }
}
