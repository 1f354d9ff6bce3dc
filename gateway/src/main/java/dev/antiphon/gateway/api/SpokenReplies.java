package dev.antiphon.gateway.api;

import dev.antiphon.gateway.turn.Tenant;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * The transcripts of spoken replies, which later requests cite by {@code audio.id}. The thinker reads only text, so no
 * audio is kept. A transcript always lasts as long as was promised: when room is short, the promises get shorter.
 */
final class SpokenReplies {
    static final Duration LIFETIME = Duration.ofHours(1);

    /** Once half the room is taken. */
    static final Duration SHORT_LIFETIME = Duration.ofMinutes(5);

    private static final long ROOM_BYTES = 32 << 20;
    private static final int BYTES_PER_ENTRY = 256;

    private record Entry(String id, String transcript, Instant expiresAt) {
        long bytes() {
            return BYTES_PER_ENTRY + (long) Character.BYTES * transcript.length();
        }
    }

    /** One API key's view: it finds no other's replies. */
    final class Own {
        private final String prefix;

        private Own(Tenant tenant) {
            prefix = tenant.cacheSalt() + " ";
        }

        Instant keep(String id, String transcript) {
            return SpokenReplies.this.keep(prefix + id, transcript);
        }

        Optional<String> transcript(String id) {
            return SpokenReplies.this.transcript(prefix + id);
        }
    }

    private final InstantSource clock;
    private final long room;
    private final Map<String, Entry> byId = new HashMap<>();
    private final Queue<Entry> byExpiry = new PriorityQueue<>(Comparator.comparing(Entry::expiresAt));
    private long used;

    SpokenReplies() {
        this(InstantSource.system(), ROOM_BYTES);
    }

    SpokenReplies(InstantSource clock, long room) {
        this.clock = clock;
        this.room = room;
    }

    Own of(Tenant tenant) {
        return new Own(tenant);
    }

    /** Returns when it expires, which is now if there is no room. */
    synchronized Instant keep(String id, String transcript) {
        Instant now = dropExpired().truncatedTo(ChronoUnit.SECONDS);
        var entry = new Entry(id, transcript, now.plus(used < room / 2 ? LIFETIME : SHORT_LIFETIME));
        if (used + entry.bytes() > room) {
            return now;
        }
        byId.put(id, entry);
        byExpiry.add(entry);
        used += entry.bytes();
        return entry.expiresAt();
    }

    synchronized Optional<String> transcript(String id) {
        dropExpired();
        return Optional.ofNullable(byId.get(id)).map(Entry::transcript);
    }

    /** Returns the time. */
    private Instant dropExpired() {
        Instant now = clock.instant();
        while (!byExpiry.isEmpty() && byExpiry.element().expiresAt().isBefore(now)) {
            Entry expired = byExpiry.remove();
            byId.remove(expired.id());
            used -= expired.bytes();
        }
        return now;
    }
}
