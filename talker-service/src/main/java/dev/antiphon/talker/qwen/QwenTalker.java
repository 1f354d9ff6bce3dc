package dev.antiphon.talker.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.serving.StepLoop;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.QwenTtsFiles;
import dev.antiphon.models.Tokenizer;
import dev.antiphon.stage.flow.Pacing;
import dev.antiphon.talker.drain.DrainPolicy;
import dev.antiphon.talker.drain.Drains;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** A Qwen3-TTS checkpoint on a device, with the thread that batches its turns. Thread-safe. */
public final class QwenTalker implements AutoCloseable {
    /**
     * What the operator chooses.
     *
     * @param turns how many may be open at once
     * @param framesPerRead the most frames of a turn that are made for one read-back, and so the longest chunk
     * @param kvTokens the positions that the KV cache holds; 0 for the device's default
     * @param silenceTable a file, or empty for none
     */
    public record Settings(int turns, int framesPerRead, int kvTokens, DrainPolicy drain, String silenceTable) {}

    private final QwenConfig config;
    private final Capacity capacity;
    private final String codec;
    private final int sampleRate;
    private final Drains drains;
    private final Tokenizer tokenizer;
    private final Prompts prompts;
    private final Backend backend;
    private final StepLoop<Utterance> loop;
    private final Map<String, Long> ofWarmUp;

    /** Guarded by the tokenizer. */
    private boolean closed;

    public QwenTalker(QwenTtsFiles files, Settings settings, Device device, ComputePool pool) {
        config = QwenConfig.read(files.talker());
        capacity = Capacity.of(device, config, settings.turns(), settings.framesPerRead(), settings.kvTokens());
        ConfigSection codecConfig = ConfigSection.of(files.codecFiles(), QwenTtsFiles.CONFIG);
        sampleRate = codecConfig.size("output_sample_rate", 24_000);
        codec = files.codec();
        drains = new Drains(
                settings.drain(),
                (double) sampleRate / codecConfig.size("decode_upsample_rate", 1920),
                config.stopToken(),
                QwenConfig.FEWEST_FRAMES,
                Drains.table(settings.silenceTable(), codec));
        tokenizer = files.openTokenizer(config.textVocabulary());
        backend = device.open();
        try (Checkpoint checkpoint = Checkpoint.open(files.talker())) {
            prompts = new Prompts(files.talker(), config, tokenizer);
            FrameRunner runner = pool.call(Urgency.NORMAL, () -> false, () -> {
                var model = new FrameModel(
                        backend, config, QwenWeights.load(checkpoint, config, backend), capacity, drains);
                var made = new FrameRunner(backend, config, model, capacity);
                WarmUp.run(made, capacity, drains, prompts.prompt(speakers().getFirst(), ""), this::encode);
                return made;
            });
            ofWarmUp = deviceCounters();
            loop = new StepLoop<>("talker-steps", new FrameScheduler(capacity), runner::run, pool, Integer.MAX_VALUE);
        } catch (RuntimeException | Error e) {
            backend.close();
            tokenizer.close();
            throw e;
        }
    }

    /** Fetches every file that would be loaded, and checks all but the weights' values. */
    public static void pull(QwenTtsFiles files) {
        ModelFiles talker = files.talker();
        QwenConfig config = QwenConfig.read(talker);
        try (Tokenizer tokenizer = files.openTokenizer(config.textVocabulary())) {
            new Prompts(talker, config, tokenizer);
        }
        files.codecFiles().file(QwenTtsFiles.CONFIG);
        Checkpoint.open(files.codecFiles()).close();
        Checkpoint.open(talker).close();
    }

    /** The first is the default. */
    public List<String> speakers() {
        return prompts.speakers();
    }

    public String codec() {
        return codec;
    }

    public int sampleRate() {
        return sampleRate;
    }

    public int codebooks() {
        return config.codebooks();
    }

    public Drains drains() {
        return drains;
    }

    /** What changes its output or its speed, by snake_case name. */
    public Map<String, Object> settings(Device device) {
        return Map.of(
                "precision", device.weightType(QwenWeights.PRECISION),
                "kv_type", capacity.kvType().label(),
                "kv_pages", capacity.pages(),
                "batch", capacity.rows(),
                "frames_per_read", capacity.frames());
    }

    /** Since it became ready. */
    public Map<String, Long> counters() {
        Map<String, Long> counters = new HashMap<>(loop.counters());
        deviceCounters().forEach((name, count) -> counters.put(name, count - ofWarmUp.getOrDefault(name, 0L)));
        return counters;
    }

    /**
     * A turn for one of the {@link #speakers}.
     *
     * @throws IllegalArgumentException for a language that the checkpoint lacks, or frames that it cannot have drawn
     */
    public QwenSpeech speech(QwenSpeech.Options options, Pacing pacing, QwenSpeech.Said said) {
        for (int[] frame : said.frames()) {
            if (frame.length != config.codebooks()
                    || Arrays.stream(frame).anyMatch(code -> code < 0 || code >= config.codes())) {
                throw new IllegalArgumentException("the frames to go on from are not those of " + codec);
            }
        }
        return new QwenSpeech(this, options, prompts.prompt(options.speaker(), options.language()), pacing, said);
    }

    @Override
    public void close() {
        loop.close();
        backend.close();
        synchronized (tokenizer) {
            closed = true;
            tokenizer.close();
        }
    }

    /** A turn's reader may outlive it by a word, and the library's memory is its own to free. */
    int[] encode(String text) {
        synchronized (tokenizer) {
            if (closed) {
                throw new CancellationException("the talker has stopped");
            }
            return tokenizer.encode(text);
        }
    }

    void add(Utterance utterance) {
        if (utterance.length() > capacity.positions()) {
            utterance.onFailed(new TooLongException(utterance.frames()));
        } else if (!loop.add(utterance)) {
            utterance.onCancelled();
        }
    }

    private Map<String, Long> deviceCounters() {
        return Map.of("graph_replays", backend.graphReplays(), "vector_kernel_calls", backend.vectorKernelCalls());
    }
}
