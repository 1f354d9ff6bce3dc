package dev.antiphon.gateway.turn;

import java.util.Map;

/**
 * Whose a turn is, as its score will say.
 *
 * @param conversationId empty outside a live conversation
 * @param metadata the client's
 * @param alwaysScored whatever the sampling rate
 */
public record Origin(String conversationId, Map<String, String> metadata, boolean alwaysScored, Tenant tenant) {
    public static final Origin NONE = new Origin("", Map.of(), false);

    public Origin(String conversationId, Map<String, String> metadata, boolean alwaysScored) {
        this(conversationId, metadata, alwaysScored, Tenant.ANYBODY);
    }

    public Origin with(Map<String, String> metadata) {
        return new Origin(conversationId, metadata, alwaysScored, tenant);
    }
}
