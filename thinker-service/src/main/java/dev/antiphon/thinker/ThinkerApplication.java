package dev.antiphon.thinker;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.Platform;
import dev.antiphon.stage.Service;
import dev.antiphon.thinker.generation.Drafting;
import dev.antiphon.thinker.generation.Generator;
import dev.antiphon.thinker.remote.RemoteServer;
import java.util.Objects;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The thinker: messages in, text out. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(ThinkerSettings.class)
@Import({ThinkerEndpoint.class, RemoteConfiguration.class})
public class ThinkerApplication {
    public static final String DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct";
    public static final String DEFAULT_DRAFTER = Drafting.DEFAULT;

    public static void main(String[] args) {
        Service.THINKER.run(ThinkerApplication.class, args);
    }

    /** Fetches every file that the service would load, which is none for a URL. */
    public static void pull(ModelStore store, String model, String drafter) {
        if (!RemoteServer.isUrl(model)) {
            ModelFiles files = store.openLanguageModel(model);
            Generator.fetch(files);
            Drafting.of(drafter, null, store::openLanguageModel).check(files);
        }
    }

    /** The beans of a thinker that runs its own model. */
    @Configuration(proxyBeanMethods = false)
    @Conditional(RemoteConfiguration.NotChosen.class)
    static class Local {
        private static final int DEFAULT_MAX_TOKENS = 1024;

        @Bean
        ModelFiles modelFiles(ThinkerSettings settings) {
            return ModelStore.fromEnvironment().openLanguageModel(settings.model());
        }

        @Bean(initMethod = "warmUp")
        Generator generator(ThinkerSettings settings, ModelFiles files, Device device, ComputePool pool) {
            Drafting drafting = Drafting.of(
                    settings.drafter(), settings.draftWindow(), ModelStore.fromEnvironment()::openLanguageModel);
            var options = new Generator.Options(
                    settings.precision(), settings.memoryOptions(), drafting, defaultMaxTokens(settings));
            return new Generator(files, options, device, pool);
        }

        @Bean
        Description description(
                ThinkerSettings settings, ModelFiles files, Generator generator, Device device, ComputePool pool) {
            Platform platform = Platform.engine(device, pool)
                    .with("precision", device.weightType(settings.precision()))
                    .with("kv_type", generator.kvType().label())
                    .with("cache_tokens", generator.cacheTokens())
                    .with("drafter", generator.setup().drafter())
                    .with("draft_window", generator.setup().window())
                    .with("default_max_tokens", defaultMaxTokens(settings))
                    .with("default_seed", settings.defaultSeed());
            return new Description(Description.Model.of(files), platform, generator::counters).seeing(generator.sees());
        }

        private static int defaultMaxTokens(ThinkerSettings settings) {
            return Objects.requireNonNullElse(settings.defaultMaxTokens(), DEFAULT_MAX_TOKENS);
        }
    }
}
