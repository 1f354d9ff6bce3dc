package dev.antiphon.codec2wav;

import dev.antiphon.codec2wav.stream.SharedVocoder;
import dev.antiphon.codec2wav.vocoder.EngineVocoder;
import dev.antiphon.codec2wav.vocoder.OnnxVocoder;
import dev.antiphon.codec2wav.vocoder.Vocoder;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Precision;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.QwenTtsFiles;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.Platform;
import dev.antiphon.stage.Service;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Frames in, a waveform out. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(Codec2WavSettings.class)
@Import(Codec2WavEndpoint.class)
public class Codec2WavApplication {
    public static final String DEFAULT_MODEL = PiperVoice.DEFAULT;

    public static void main(String[] args) {
        Service.CODEC2WAV.run(Codec2WavApplication.class, args);
    }

    /** Fetches every file that codec2wav would load. */
    public static void pull(ModelStore store, String model) {
        QwenTtsFiles.find(store, model)
                .map(QwenTtsFiles::codecFiles)
                .ifPresentOrElse(Codec2WavApplication::pull, () -> PiperVoice.openAll(store, model));
    }

    private static void pull(ModelFiles codec) {
        codec.file(QwenTtsFiles.CONFIG);
        Checkpoint.shardNames(codec).forEach(codec::file);
    }

    @Bean
    Decoders decoders(Codec2WavSettings settings, Environment environment, ComputePool pool, Device device)
            throws InterruptedException, TimeoutException {
        List<String> models = Objects.requireNonNullElseGet(
                settings.model(),
                () -> Binder.get(environment)
                        .bind("antiphon.talker.model", Bindable.listOf(String.class))
                        .orElseGet(() -> List.of(DEFAULT_MODEL)));
        ModelStore store = ModelStore.fromEnvironment();
        String model = String.join(",", models);
        Optional<QwenTtsFiles> qwen = QwenTtsFiles.find(store, model);
        if (qwen.isPresent()) {
            if (settings.runtime() != Codec2WavSettings.VocoderRuntime.ENGINE) {
                throw new ModelException(
                        "antiphon.codec2wav.runtime is onnx, which runs only Piper's voices, not " + model);
            }
            return new QwenDecoders(qwen.get(), device, pool, settings.maxStreams());
        }
        return new PiperDecoders(PiperVoice.openAll(store, model), (graph, layers) -> {
            Vocoder vocoder = switch (settings.runtime()) {
                case ENGINE -> new EngineVocoder(graph, layers, device);
                case ONNX -> new OnnxVocoder(graph, layers);
            };
            return new SharedVocoder(vocoder, pool);
        });
    }

    @Bean
    Description description(Decoders decoders, Codec2WavSettings settings, Device device, ComputePool pool) {
        Platform platform = switch (settings.runtime()) {
            case ENGINE ->
                Platform.engine(device, pool)
                        .with("runtime", "engine")
                        .with("precision", device.weightType(Precision.FLOAT));
            case ONNX -> Platform.onnxRuntime(pool).with("runtime", "onnx");
        };
        return new Description(decoders.model(), platform, decoders::counters).withVoices(decoders.voices());
    }
}
