package dev.antiphon.codec2wav;

import dev.antiphon.codec2wav.stream.Decoding;
import dev.antiphon.codec2wav.stream.SharedVocoder;
import dev.antiphon.codec2wav.vocoder.EngineVocoder;
import dev.antiphon.codec2wav.vocoder.OnnxVocoder;
import dev.antiphon.codec2wav.vocoder.Vocoder;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Precision;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.Platform;
import dev.antiphon.stage.Service;
import dev.antiphon.v1.VoiceDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
        PiperVoice.openAll(store, model);
    }

    @Bean
    LoadedVoices voices(Codec2WavSettings settings, Environment environment, ComputePool pool, Device device) {
        List<String> models = Objects.requireNonNullElseGet(
                settings.model(),
                () -> Binder.get(environment)
                        .bind("antiphon.talker.model", Bindable.listOf(String.class))
                        .orElseGet(() -> List.of(DEFAULT_MODEL)));
        return new LoadedVoices(
                PiperVoice.openAll(ModelStore.fromEnvironment(), String.join(",", models)), (graph, layers) -> {
                    Vocoder vocoder = switch (settings.runtime()) {
                        case ENGINE -> new EngineVocoder(graph, layers, device);
                        case ONNX -> new OnnxVocoder(graph, layers);
                    };
                    return new SharedVocoder(vocoder, pool);
                });
    }

    @Bean
    Description description(LoadedVoices voices, Codec2WavSettings settings, Device device, ComputePool pool)
            throws InterruptedException, TimeoutException {
        List<VoiceDescription> described = new ArrayList<>();
        for (LoadedVoices.Loaded voice : voices.all()) {
            Decoding.warmUp(voice.vocoder(), voice.codec());
            described.add(VoiceDescription.newBuilder()
                    .setName(voice.files().name())
                    .setCodec(voice.codec().name())
                    .build());
        }
        long warmUp = voices.chunksDecoded();
        Platform platform = switch (settings.runtime()) {
            case ENGINE ->
                Platform.engine(device, pool)
                        .with("runtime", "engine")
                        .with("precision", device.weightType(Precision.FLOAT));
            case ONNX -> Platform.onnxRuntime(pool).with("runtime", "onnx");
        };
        return new Description(
                        Description.Model.of(voices.all().stream()
                                .map(LoadedVoices.Loaded::files)
                                .toList()),
                        platform,
                        () -> Map.of(
                                "chunks",
                                voices.chunksDecoded() - warmUp,
                                "vector_kernel_calls",
                                voices.vectorKernelCalls()))
                .withVoices(described);
    }
}
