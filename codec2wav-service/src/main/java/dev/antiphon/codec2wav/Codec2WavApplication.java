package dev.antiphon.codec2wav;

import dev.antiphon.codec2wav.stream.Codec;
import dev.antiphon.codec2wav.stream.Decoding;
import dev.antiphon.codec2wav.stream.SharedVocoder;
import dev.antiphon.codec2wav.vocoder.EngineVocoder;
import dev.antiphon.codec2wav.vocoder.HifiGan;
import dev.antiphon.codec2wav.vocoder.OnnxVocoder;
import dev.antiphon.codec2wav.vocoder.Vocoder;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.models.ModelStore;
import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.Service;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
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

    record LoadedVoice(PiperVoice files, Codec codec, SharedVocoder vocoder) implements AutoCloseable {
        @Override
        public void close() {
            vocoder.close();
        }
    }

    public static void main(String[] args) {
        Service.CODEC2WAV.run(Codec2WavApplication.class, args);
    }

    /** Fetches every file that codec2wav would load. */
    public static void pull(ModelStore store, String model) {
        PiperVoice.open(store, model);
    }

    @Bean
    LoadedVoice voice(Codec2WavSettings settings, Environment environment, ComputePool pool, Device device) {
        String model = Objects.requireNonNullElse(
                settings.model(), environment.getProperty("antiphon.talker.model", DEFAULT_MODEL));
        PiperVoice files = PiperVoice.open(ModelStore.fromEnvironment(), model);
        try (OnnxGraph graph = OnnxGraph.open(files.graph())) {
            HifiGan layers = HifiGan.of(graph);
            Vocoder vocoder = switch (settings.runtime()) {
                case ENGINE -> new EngineVocoder(graph, layers, device);
                case ONNX -> new OnnxVocoder(graph, layers);
            };
            return new LoadedVoice(files, Codec.of(files, graph, layers), new SharedVocoder(vocoder, pool));
        }
    }

    @Bean
    Description description(LoadedVoice voice, Codec2WavSettings settings, Device device)
            throws InterruptedException, TimeoutException {
        Decoding.warmUp(voice.vocoder(), voice.codec());
        long warmUp = voice.vocoder().chunksDecoded();
        return new Description(
                voice.files().name(),
                voice.files().revision(),
                settings.runtime() == Codec2WavSettings.VocoderRuntime.ENGINE
                        ? device.description()
                        : Description.ONNX_RUNTIME,
                () -> Map.of("chunks", voice.vocoder().chunksDecoded() - warmUp));
    }
}
