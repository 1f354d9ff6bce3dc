package dev.antiphon.talker;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.Service;
import dev.antiphon.talker.piper.Speech;
import dev.antiphon.talker.piper.Voice;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The talker: text slices in, acoustic frames out. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(TalkerSettings.class)
@Import(TalkerEndpoint.class)
public class TalkerApplication {
    public static final String DEFAULT_MODEL = PiperVoice.DEFAULT;

    public static void main(String[] args) {
        Service.TALKER.run(TalkerApplication.class, args);
    }

    /** Fetches every file that the talker would load. */
    public static void pull(ModelStore store, String model) {
        PiperVoice.open(store, model);
    }

    @Bean
    Voice voice(TalkerSettings settings, ComputePool pool) {
        return new Voice(PiperVoice.open(ModelStore.fromEnvironment(), settings.model()), pool);
    }

    /** Warming up here, with the voice already a bean, gets it closed if that fails. */
    @Bean
    Description description(Voice voice) throws InterruptedException, TimeoutException {
        Speech.warmUp(voice);
        long warmUp = voice.phrasesVoiced();
        return new Description(
                voice.name(),
                voice.revision(),
                Description.ONNX_RUNTIME,
                () -> Map.of("phrases", voice.phrasesVoiced() - warmUp));
    }
}
