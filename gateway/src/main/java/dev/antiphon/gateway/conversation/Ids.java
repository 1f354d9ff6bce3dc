package dev.antiphon.gateway.conversation;

import java.util.UUID;

/** Names for sessions, items, responses, calls and events. */
public final class Ids {
    private Ids() {}

    /** Within the 32 characters that clients allow an item's id. */
    public static String next(String kind) {
        return kind + "_" + UUID.randomUUID().toString().replace("-", "").substring(8);
    }
}
