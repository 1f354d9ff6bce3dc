package dev.antiphon.gateway.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** Joins the parts of one socket's messages. It holds nothing between them, and long ones draw on a room that all share. */
final class MessageBuffer {
    /** Holds 15 MiB in base64. */
    static final int MAX_LENGTH = 21 << 20;

    private static final int FREE_LENGTH = 1 << 20;

    private final Semaphore room;
    private List<String> parts = new ArrayList<>();
    private long length;
    private int borrowed;
    private @Nullable ApiException refusal;

    MessageBuffer(Semaphore room) {
        this.room = room;
    }

    /** After the last part, returns the message or throws why it was not kept. */
    Optional<String> add(String part, boolean last) {
        if (refusal == null && !part.isEmpty()) {
            keep(part);
        }
        if (!last) {
            return Optional.empty();
        }
        ApiException refused = refusal;
        String message = String.join("", parts);
        clear();
        if (refused != null) {
            throw refused;
        }
        return Optional.of(message);
    }

    void clear() {
        room.release(borrowed);
        borrowed = 0;
        length = 0;
        parts = new ArrayList<>();
        refusal = null;
    }

    private void keep(String part) {
        length += part.length();
        if (length > MAX_LENGTH) {
            refuse(ApiException.tooLarge(null, "an event may hold at most 15 MiB of audio or pictures"));
        } else if (length <= FREE_LENGTH) {
            parts.add(part);
        } else if (room.tryAcquire(part.length())) {
            borrowed += part.length();
            parts.add(part);
        } else {
            refuse(new ApiException(
                    HttpStatus.TOO_MANY_REQUESTS,
                    "at_capacity",
                    null,
                    "too many long events are arriving; send shorter ones, or try again shortly"));
        }
    }

    private void refuse(ApiException why) {
        clear();
        refusal = why;
    }
}
