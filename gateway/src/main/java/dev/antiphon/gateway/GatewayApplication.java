package dev.antiphon.gateway;

import dev.antiphon.audio.Resampler;
import dev.antiphon.gateway.api.ApiConfiguration;
import dev.antiphon.gateway.api.TurnMetrics;
import dev.antiphon.gateway.grpc.GrpcStages;
import dev.antiphon.gateway.grpc.ReplicaMetrics;
import dev.antiphon.gateway.grpc.Replicas;
import dev.antiphon.gateway.kafka.KafkaBroker;
import dev.antiphon.gateway.listening.VoiceDetectors;
import dev.antiphon.gateway.turn.ScoreSampling;
import dev.antiphon.gateway.turn.Turns;
import dev.antiphon.models.ModelStore;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.tls.GrpcTls;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** The gateway. It starts before or after the stages and Kafka, and {@code /health} says when they are all there. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(GatewaySettings.class)
@Import({ApiConfiguration.class, KafkaBroker.class, ReplicaMetrics.class})
public class GatewayApplication {
    public static void main(String[] args) {
        Service.GATEWAY.run(GatewayApplication.class, args);
    }

    @Bean
    GrpcStages stages(GatewaySettings settings, Environment environment) {
        return new GrpcStages(
                settings::replicasOf,
                settings.voices(),
                new Replicas.Options(GrpcTls.credentials(Binder.get(environment)), settings.maxStreamsPerReplica()));
    }

    @Bean
    VoiceDetectors voiceDetectors(GatewaySettings settings) {
        return VoiceDetectors.open(ModelStore.fromEnvironment(), settings.vad());
    }

    @Bean
    ScoreSampling scoreSampling(GatewaySettings settings) {
        return new ScoreSampling(settings.scoreRate());
    }

    @Bean
    Turns turns(GatewaySettings settings, GrpcStages stages, KafkaBroker broker, TurnMetrics metrics) {
        Resampler.warmUp();
        return new Turns(
                new Turns.Setup(
                        stages, broker, System::nanoTime, settings.heartbeatTimeout(), settings.spokenSystemMessage()),
                metrics);
    }
}
