package dev.antiphon.gateway;

import dev.antiphon.gateway.grpc.Replicas;
import dev.antiphon.gateway.listening.VoiceDetectors;
import dev.antiphon.stage.Service;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** See docs/settings.md. */
@ConfigurationProperties("antiphon.gateway")
record GatewaySettings(
        @DefaultValue List<String> asrs,
        @DefaultValue List<String> thinkers,
        @DefaultValue List<String> talkers,
        @DefaultValue List<String> codec2wavs,
        @DefaultValue Map<String, String> voices,
        @DefaultValue(VoiceDetectors.AUTO) String vad,
        @DefaultValue("1") double scoreRate,
        @DefaultValue("1s") Duration heartbeatTimeout,

        @DefaultValue("" + Replicas.Options.DEFAULT_MAX_STREAMS)
        int maxStreamsPerReplica,

        @DefaultValue(SPOKEN_SYSTEM_MESSAGE) String spokenSystemMessage) {
    private static final String SPOKEN_SYSTEM_MESSAGE = "You are a helpful voice assistant. Your reply is read aloud, "
            + "so answer in one or two short, plain sentences, without lists, Markdown or emoji.";

    GatewaySettings {
        if (!(scoreRate >= 0 && scoreRate <= 1)) {
            throw new IllegalArgumentException("score-rate must be from 0 to 1, but is " + scoreRate);
        }
        if (maxStreamsPerReplica < 1) {
            throw new IllegalArgumentException(
                    "max-streams-per-replica must be at least 1, but is " + maxStreamsPerReplica);
        }
        if (heartbeatTimeout.toMillis() < 500) {
            throw new IllegalArgumentException(
                    "heartbeat-timeout must be at least 500ms, since stages beat every 200ms");
        }
    }

    List<String> replicasOf(Service stage) {
        return switch (stage) {
            case ASR_SCORER -> asrs;
            case THINKER -> thinkers;
            case TALKER -> talkers;
            case CODEC2WAV -> codec2wavs;
            case GATEWAY -> List.of();
        };
    }
}
