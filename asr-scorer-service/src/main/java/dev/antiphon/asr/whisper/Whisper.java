package dev.antiphon.asr.whisper;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Precision;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.Tokenizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A Whisper model of any size, loaded once. Its {@link Listener}s share its weights, and end when it closes. */
public final class Whisper implements AutoCloseable {
    public static final int SAMPLE_RATE = 16_000;
    public static final int WINDOW_SAMPLES = 30 * SAMPLE_RATE;

    private static final String SPELLINGS_FILE = "normalizer.json";
    private static final Map<String, String> CODES_THAT_DIFFER = Map.of("nb", "no", "jv", "jw");

    record Parts(
            WhisperConfig config,
            Vocabulary vocabulary,
            WhisperWeights.OfEncoder encoder,
            WhisperWeights.OfDecoder decoder,
            Tokenizer tokenizer,
            boolean sketchesPadding) {}

    private final Device device;
    private final Parts parts;
    /** The first holds the weights. */
    private final List<Backend> backends = new CopyOnWriteArrayList<>();

    /** Below float precision, a CPU has int8 weights in the decoder, and computes a {@link Sketch} of the padding. */
    public Whisper(ModelFiles files, Device device, Precision precision) {
        this.device = device;
        WhisperConfig config = WhisperConfig.read(files);
        Vocabulary vocabulary = Vocabulary.read(files);
        Backend backend = openBackend();
        try (Checkpoint checkpoint = Checkpoint.open(files)) {
            WhisperWeights weights = new WhisperWeights(backend, checkpoint, config);
            parts = new Parts(
                    config,
                    vocabulary,
                    weights.encoder(),
                    weights.decoder(precision),
                    Tokenizer.open(files),
                    precision != Precision.FLOAT && !device.isAccelerator());
        } catch (RuntimeException e) {
            backend.close();
            throw e;
        }
    }

    /** Fetches every file that loading reads, the small ones first, so that a wrong model is refused early. */
    public static void pull(ModelFiles files) {
        WhisperConfig.read(files);
        Vocabulary.read(files);
        spellings(files);
        files.file("tokenizer.json");
        Checkpoint.open(files).close();
    }

    /** The model's table of British and American spellings; empty if it has none. */
    public static Map<String, String> spellings(ModelFiles files) {
        Map<String, String> spellings = new HashMap<>();
        if (files.has(SPELLINGS_FILE)) {
            files.json(SPELLINGS_FILE).forEachEntry((british, american) -> spellings.put(british, american.asString()));
        }
        return spellings;
    }

    /** Allocates a workspace: about 70 MB for whisper-base. */
    public Listener newListener() {
        return new Listener(openBackend(), parts);
    }

    /** The model's own code for a tag such as {@code en-GB}, if it knows that language. An empty tag stays empty. */
    public Optional<String> language(String tag) {
        String code = tag.toLowerCase(Locale.ROOT).replaceFirst("[-_].*", "");
        return Optional.of(CODES_THAT_DIFFER.getOrDefault(code, code))
                .filter(known -> tag.isEmpty() || parts.vocabulary().knows(known));
    }

    /** A model that knows only English cannot. */
    public boolean translates() {
        return !parts.vocabulary().languages().isEmpty();
    }

    public long graphReplays() {
        return backends.stream().mapToLong(Backend::graphReplays).sum();
    }

    public long vectorKernelCalls() {
        return backends.stream().mapToLong(Backend::vectorKernelCalls).sum();
    }

    /** No listener may be at work. */
    @Override
    public void close() {
        backends.reversed().forEach(Backend::close);
        parts.tokenizer().close();
    }

    private Backend openBackend() {
        Backend backend = device.open();
        backends.add(backend);
        return backend;
    }
}
