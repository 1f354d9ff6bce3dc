package dev.antiphon.thinker;

import dev.antiphon.thinker.remote.RemoteModel;
import dev.antiphon.thinker.remote.RemoteServer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** For a thinker whose model is a URL. See docs/remote-thinker.md. */
@ConfigurationProperties("antiphon.thinker.remote")
record RemoteSettings(
        @Nullable String model,
        @Nullable String apiKey,
        @Nullable Integer contextTokens,

        @DefaultValue("2m") @DurationUnit(ChronoUnit.SECONDS)
        Duration firstTokenTimeout,

        @DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS)
        Duration stallTimeout,

        @DefaultValue("256") int maxRequests,
        boolean earlyReplies,
        boolean prefill,
        boolean startsInThought,
        boolean cacheSalt,
        @DefaultValue("{}") String extraBody) {

    RemoteSettings {
        if (!firstTokenTimeout.isPositive() || !stallTimeout.isPositive() || maxRequests < 1) {
            throw new IllegalArgumentException("first-token-timeout, stall-timeout and max-requests must be positive");
        }
    }

    RemoteServer server(String url) {
        return RemoteServer.of(url, model, apiKey, contextTokens);
    }

    RemoteModel.Options options(@Nullable Integer defaultMaxTokens) {
        return new RemoteModel.Options(
                firstTokenTimeout,
                stallTimeout,
                maxRequests,
                defaultMaxTokens,
                prefill,
                startsInThought,
                cacheSalt,
                extra());
    }

    /** Leaves the key out. */
    @Override
    public String toString() {
        return "RemoteSettings[model=" + model + "]";
    }

    ObjectNode extra() {
        String wrong = "antiphon.thinker.remote.extra-body must be a JSON object";
        try {
            if (JsonMapper.shared().readTree(extraBody.isBlank() ? "{}" : extraBody) instanceof ObjectNode fields) {
                return fields;
            }
        } catch (JacksonException e) {
            throw new IllegalArgumentException(wrong, e);
        }
        throw new IllegalArgumentException(wrong);
    }
}
