package dev.antiphon.thinker;

import dev.antiphon.stage.Description;
import dev.antiphon.stage.Platform;
import dev.antiphon.stage.Standing;
import dev.antiphon.thinker.remote.RemoteModel;
import dev.antiphon.thinker.remote.RemoteServer;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** The beans of a thinker whose model is a URL. It loads nothing. */
@Configuration(proxyBeanMethods = false)
@Conditional(RemoteConfiguration.Chosen.class)
@EnableConfigurationProperties(RemoteSettings.class)
class RemoteConfiguration {
    @Bean
    RemoteModel remoteModel(ThinkerSettings settings, RemoteSettings remote) throws InterruptedException {
        return new RemoteModel(remote.server(settings.model()), remote.options(settings.defaultMaxTokens()));
    }

    @Bean
    Description remoteDescription(ThinkerSettings settings, RemoteSettings remote, RemoteModel model) {
        String device = "remote (" + remote.server(settings.model()).base() + ")";
        Platform platform = new Platform(device, "remote", Map.of())
                .with("context_tokens", remote.contextTokens())
                .with("default_max_tokens", settings.defaultMaxTokens())
                .with("default_seed", settings.defaultSeed())
                .with("max_requests", remote.maxRequests())
                .with("early_replies", remote.earlyReplies())
                .with("prefill", remote.prefill())
                .with("starts_in_thought", remote.startsInThought())
                .withHashOf(
                        "extra_body",
                        remote.extra().isEmpty() ? null : remote.extra().toString());
        return new Description(new Description.Model(model.model(), "", Map.of()), platform, model::counters)
                .seeing(true);
    }

    @Bean
    Standing standing(RemoteSettings remote, RemoteModel model) {
        return new Standing() {
            @Override
            public String model() {
                return model.model();
            }

            @Override
            public Optional<String> problem() {
                return model.problem();
            }

            @Override
            public boolean declinesEarlyReplies() {
                return !remote.earlyReplies();
            }
        };
    }

    static class Chosen implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return RemoteServer.isUrl(context.getEnvironment().getProperty("antiphon.thinker.model", ""));
        }
    }

    static final class NotChosen extends Chosen {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !super.matches(context, metadata);
        }
    }
}
