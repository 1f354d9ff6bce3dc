package dev.antiphon.gateway.api;

import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** See docs/settings.md. */
@ConfigurationProperties("antiphon.gateway.realtime")
record RealtimeSettings(
        @DefaultValue("64") int maxConversations,
        @DefaultValue("60m") Duration maxLength,
        @DefaultValue("2m") Duration maxUncommitted,
        @DefaultValue("15s") Duration pingInterval,
        @DefaultValue("8") int earlyStartBelowTurns,
        @DefaultValue List<String> allowedOrigins) {
    RealtimeSettings {
        if (maxConversations < 0 || earlyStartBelowTurns < 0) {
            throw new IllegalArgumentException("max-conversations and early-start-below-turns may not be negative");
        }
        if (maxLength.toSeconds() < 1 || maxUncommitted.toSeconds() < 1 || pingInterval.toMillis() < 100) {
            throw new IllegalArgumentException(
                    "max-length and max-uncommitted must be at least 1s, and ping-interval at least 100ms");
        }
    }
}
