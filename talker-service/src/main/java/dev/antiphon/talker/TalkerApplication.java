package dev.antiphon.talker;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.QwenTtsFiles;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.Platform;
import dev.antiphon.stage.Service;
import dev.antiphon.talker.qwen.QwenTalker;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.talker.reading.LexiconFile;
import java.nio.file.Path;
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
        QwenTtsFiles.find(store, model).ifPresentOrElse(QwenTalker::pull, () -> PiperVoice.openAll(store, model));
    }

    @Bean
    Lexicon lexicon(TalkerSettings settings) {
        return settings.pronunciations().isBlank()
                ? Lexicon.EMPTY
                : Lexicon.EMPTY.with(LexiconFile.read(Path.of(settings.pronunciations())));
    }

    @Bean
    Voices voices(TalkerSettings settings, Device device, ComputePool pool) {
        ModelStore store = ModelStore.fromEnvironment();
        String model = String.join(",", settings.model());
        return QwenTtsFiles.find(store, model)
                .<Voices>map(files -> new QwenVoices(files, settings, device, pool))
                .orElseGet(() -> new PiperVoices(PiperVoice.openAll(store, model), settings.runtime(), device, pool));
    }

    /** Warming up here, with the voices already a bean, gets them closed if that fails. */
    @Bean
    Description description(Voices voices, Lexicon lexicon, TalkerSettings settings)
            throws InterruptedException, TimeoutException {
        Description own = voices.describe();
        Platform platform = own.platform()
                .with("default_seed", settings.defaultSeed())
                .withHashOf("pronunciations", lexicon.listing().orElse(null));
        return new Description(own.model(), platform, own.counters()).withVoices(own.voices());
    }
}
