package dev.antiphon.talker;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.Platform;
import dev.antiphon.stage.Service;
import dev.antiphon.talker.phonemes.Espeak;
import dev.antiphon.talker.piper.Cast;
import dev.antiphon.talker.piper.Speech;
import dev.antiphon.talker.piper.Voice;
import dev.antiphon.talker.reading.Lexicon;
import dev.antiphon.talker.reading.LexiconFile;
import dev.antiphon.v1.VoiceDescription;
import java.nio.file.Path;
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
        PiperVoice.openAll(store, model);
    }

    @Bean
    Lexicon lexicon(TalkerSettings settings) {
        return settings.pronunciations().isBlank()
                ? Lexicon.EMPTY
                : Lexicon.EMPTY.with(LexiconFile.read(Path.of(settings.pronunciations())));
    }

    @Bean
    Cast cast(TalkerSettings settings, ComputePool pool) {
        return new Cast(PiperVoice.openAll(ModelStore.fromEnvironment(), String.join(",", settings.model())), pool);
    }

    /** Warming up here, with the voices already a bean, gets them closed if that fails. */
    @Bean
    Description description(Cast cast, Lexicon lexicon, TalkerSettings settings, ComputePool pool)
            throws InterruptedException, TimeoutException {
        for (Voice voice : cast.voices()) {
            Speech.warmUp(voice);
        }
        long warmUp = cast.phrasesVoiced();
        Platform platform = Platform.onnxRuntime(pool)
                .with("espeak_ng", Espeak.version().orElse(null))
                .with("default_seed", settings.defaultSeed())
                .withHashOf("pronunciations", lexicon.listing().orElse(null));
        return new Description(
                        Description.Model.of(
                                cast.voices().stream().map(Voice::files).toList()),
                        platform,
                        () -> Map.of("phrases", cast.phrasesVoiced() - warmUp))
                .withVoices(
                        cast.voices().stream().map(TalkerApplication::describe).toList());
    }

    private static VoiceDescription describe(Voice voice) {
        return VoiceDescription.newBuilder()
                .setName(voice.name())
                .setCodec(voice.codec())
                .setLanguage(voice.files().locale())
                .setQuality(voice.files().quality())
                .setSampleRate(voice.files().sampleRate())
                .addAllSpeakers(voice.speakers())
                .build();
    }
}
