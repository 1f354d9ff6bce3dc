package dev.antiphon.asr;

import dev.antiphon.asr.recognition.Recogniser;
import dev.antiphon.asr.whisper.Listener;
import dev.antiphon.asr.whisper.Whisper;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Urgency;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.stage.Description;
import dev.antiphon.stage.Meters;
import dev.antiphon.stage.Platform;
import dev.antiphon.stage.Service;
import dev.antiphon.stage.grpc.Calls;
import dev.antiphon.stage.kafka.Kafka;
import dev.antiphon.stage.trace.Tracing;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The stage that turns speech into text, and spoken turns into scores. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(AsrSettings.class)
public class AsrScorerApplication {
    public static final String DEFAULT_MODEL = "openai/whisper-base";

    /** One window fills the host's cores, but leaves most of a GPU idle. */
    private static final int LISTENERS_ON_ACCELERATOR = 4;

    public static void main(String[] args) {
        Service.ASR_SCORER.run(AsrScorerApplication.class, args);
    }

    /** Fetches every file that the service would load. */
    public static void pull(ModelStore store, String model) {
        Whisper.pull(store.open(model));
    }

    /** The spellings that the English normaliser needs to score as {@code model} does. Fetches only their file. */
    public static Map<String, String> spellings(ModelStore store, String model) {
        return Whisper.spellings(store.open(model));
    }

    @Bean
    ModelFiles modelFiles(AsrSettings settings) {
        return ModelStore.fromEnvironment().open(settings.model());
    }

    @Bean
    Whisper whisper(ModelFiles files, Device device, AsrSettings settings) {
        return new Whisper(files, device, settings.precision());
    }

    @Bean
    Recogniser recogniser(Whisper whisper, Device device, ComputePool pool) {
        List<Listener> listeners = Stream.generate(whisper::newListener)
                .limit(device.isAccelerator() ? LISTENERS_ON_ACCELERATOR : 1)
                .toList();
        for (Listener listener : listeners) {
            pool.run(Urgency.NORMAL, () -> false, () -> listener.hear(new float[2 * Whisper.SAMPLE_RATE], ""));
        }
        return new Recogniser(pool, listeners, whisper::newListener);
    }

    @Bean
    ScorerModel scorerModel(
            ModelFiles files,
            Whisper whisper,
            Recogniser recogniser,
            Device device,
            ComputePool pool,
            AsrSettings settings) {
        return settings.scorer().isBlank() || settings.scorer().equals(settings.model())
                ? ScorerModel.sharing(files, whisper, recogniser)
                : ScorerModel.load(
                        ModelStore.fromEnvironment().open(settings.scorer()), device, settings.precision(), pool);
    }

    @Bean
    ScoreMetrics scoreMetrics(Kafka kafka, MeterRegistry meters) {
        Meters.watch(kafka, meters);
        return new ScoreMetrics(meters);
    }

    @Bean
    RecogniserEndpoint recogniserEndpoint(
            Whisper whisper, Recogniser recogniser, ScorerModel scorer, Calls calls, AsrSettings settings) {
        return new RecogniserEndpoint(calls, whisper, recogniser, scorer, settings);
    }

    @Bean
    ScoringLoop scoringLoop(
            ScorerModel model, ScoreMetrics metrics, Kafka kafka, Tracing tracing, AsrSettings settings) {
        TurnScorer scorer = new TurnScorer(model, settings);
        return new ScoringLoop(kafka, scorer::score, settings.partTimeout(), metrics, tracing);
    }

    @Bean
    Description description(
            ModelFiles files,
            Whisper whisper,
            ScorerModel scorer,
            ScoreMetrics scoring,
            AsrSettings settings,
            Device device,
            ComputePool pool) {

        List<Whisper> models = Stream.of(whisper, scorer.whisper()).distinct().toList();
        Platform platform = Platform.engine(device, pool).with("precision", device.weightType(settings.precision()));
        return new Description(Description.Model.of(files), platform, () -> {
                    Map<String, Long> counters = new HashMap<>(scoring.counters());
                    counters.put(
                            "graph_replays",
                            models.stream().mapToLong(Whisper::graphReplays).sum());
                    counters.put(
                            "vector_kernel_calls",
                            models.stream()
                                    .mapToLong(Whisper::vectorKernelCalls)
                                    .sum());
                    return counters;
                })
                .withScorer(Description.Model.of(scorer.files()));
    }
}
