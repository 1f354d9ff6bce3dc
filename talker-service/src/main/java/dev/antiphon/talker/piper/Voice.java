package dev.antiphon.talker.piper;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Urgency;
import dev.antiphon.models.ModelException;
import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.PiperCut;
import dev.antiphon.models.onnx.PiperVoice;
import dev.antiphon.models.onnx.StopSwitch;
import dev.antiphon.talker.phonemes.Espeak;
import dev.antiphon.talker.phonemes.Pronunciation;
import dev.antiphon.talker.phonemes.Pronunciation.Extent;
import dev.antiphon.talker.reading.Language;
import dev.antiphon.talker.text.Phrase;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A loaded Piper voice, which all turns share. Its methods wait, so none may be called on the compute pool. */
public final class Voice implements AutoCloseable {
    /** A last sound rings on into the frames of the mark after it. What comes later than this is silence. */
    private static final int RING_MS = 250;
    /** A silence as long as this is a gap, to a listener and to the scorer. */
    private static final int LONGEST_REST_MS = 400;

    private final PiperVoice files;
    private final ComputePool pool;
    private final List<String> speakers;
    private final Language reading;
    private final PhonemeIds ids;
    private final Espeak espeak;
    private final PiperCut cut;
    private final @Nullable Workbench bench;
    private final @Nullable EngineEncoder encoder;
    private final AcousticModel model;
    private final @Nullable EngineFlow flow;
    private final LongAdder phrases = new LongAdder();

    /** Without a {@code device}, the encoder and the flow too run on ONNX Runtime. */
    public Voice(PiperVoice files, @Nullable Device device, ComputePool pool) {
        if (!files.config().path("phoneme_type").asString("espeak").equals("espeak")
                || !files.config().path("vowel_clusters").isEmpty()) {
            throw new ModelException("the voice " + files.name() + " does not use espeak-ng's plain phonemes, "
                    + "and no others are supported");
        }
        this.files = files;
        this.pool = pool;
        speakers = files.speakers();
        reading = new Language(files.locale(), files.name());
        ids = new PhonemeIds(files);
        espeak = new Espeak(espeakVoice());
        try (OnnxGraph graph = OnnxGraph.open(files.graph())) {
            cut = PiperCut.of(graph);
            // The two go together, so that a voice either takes turns at the engine or has a thread for each phrase.
            Optional<FlowLayers> flowLayers = device == null ? Optional.empty() : FlowLayers.of(graph, cut.channels());
            Optional<EncoderLayers> encoderLayers = flowLayers.flatMap(_ -> EncoderLayers.of(graph));
            model = new AcousticModel(
                    graph,
                    cut,
                    encoderLayers.map(EncoderLayers::encoded).orElse(null),
                    flowLayers.map(FlowLayers::prior).orElse(cut.latents()),
                    files.config());
            Workbench opened = null;
            try {
                opened = device == null || flowLayers.isEmpty() ? null : new Workbench(device, pool);
                encoder = opened == null || encoderLayers.isEmpty()
                        ? null
                        : new EngineEncoder(graph, encoderLayers.get(), opened);
                flow = opened == null ? null : new EngineFlow(graph, flowLayers.orElseThrow(), opened);
            } catch (RuntimeException e) {
                release(model, opened);
                throw e;
            }
            bench = opened;
        }
    }

    public String name() {
        return files.name();
    }

    public PiperVoice files() {
        return files;
    }

    /** By id; empty for a voice with one speaker. */
    public List<String> speakers() {
        return speakers;
    }

    Language reading() {
        return reading;
    }

    int defaultSpeaker() {
        return files.config().path("default_speaker_id").asInt(0);
    }

    public String codec() {
        return files.codec(cut);
    }

    /** An ISO 639-1 code. */
    public String language() {
        return files.config().at("/language/family").asString(espeakVoice().replaceFirst("-.*", ""));
    }

    public int channels() {
        return cut.channels();
    }

    public long phrasesVoiced() {
        return phrases.sum();
    }

    /** Whether its flow, and with it any plain text encoder, runs on the engine's device. */
    public boolean usesEngine() {
        return flow != null;
    }

    public long vectorKernelCalls() {
        return bench == null ? 0 : bench.backend().vectorKernelCalls();
    }

    /** As it is heard. */
    public double frameMs(Delivery delivery) {
        return 1000.0 * cut.samplesPerFrame() / files.sampleRate() / delivery.tempo();
    }

    Pronunciation pronounce(Phrase phrase) throws InterruptedException {
        return Pronunciation.of(phrase.words(), espeak);
    }

    VoicedPhrase say(
            Phrase phrase, Pronunciation sounds, Delivery delivery, RandomGenerator random, Supplier<Urgency> urgency)
            throws InterruptedException {
        PhonemeIds.Encoded encoded = ids.encode(sounds.phonemes());
        float[] encoding = encoder == null ? new float[0] : encoder.run(encoded.ids(), urgency);
        AcousticModel.Output output = compute(encoded.ids(), encoding, delivery, random, urgency.get());
        var timeline = new Timeline(
                sounds.phonemes(), encoded.firstIds(), output.durations(), framesOf(LONGEST_REST_MS, delivery));
        List<Extent> words = sounds.words().stream()
                .map(word -> new Extent(timeline.startOf(word.start()), timeline.startOf(word.end())))
                .toList();
        int frames = Math.min(timeline.frames(), words.getLast().end() + framesOf(RING_MS, delivery));
        float[] made = PiperCut.transpose(output.latents(), channels());
        float[] latents = timeline.play(
                flow == null ? made : flow.run(made, timeline.needed(frames), urgency), frames, channels());
        phrases.increment();
        return new VoicedPhrase(
                phrase,
                frames,
                latents,
                output.speaker(),
                words,
                Math.round(phrase.pause().ms() / delivery.speed()));
    }

    /** The frames of what lasts {@code ms} at the voice's own pace. */
    private int framesOf(int ms, Delivery delivery) {
        return (int) (ms * Math.max(1, model.lengthScale()) / delivery.speed() / frameMs(delivery));
    }

    /** ONNX Runtime polls for nothing, so the caller stays free to stop it when interrupted. */
    private AcousticModel.Output compute(
            long[] input, float[] encoding, Delivery delivery, RandomGenerator random, Urgency urgency)
            throws InterruptedException {
        StopSwitch stop = new StopSwitch();
        FutureTask<AcousticModel.Output> job = new FutureTask<>(() -> pool.callUnyielding(
                urgency, stop::isStopped, () -> model.run(input, encoding, delivery, random, stop)));
        Thread.ofVirtual().name("talker-phrase").start(job);
        try {
            return job.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        } finally {
            stop.stop();
        }
    }

    private String espeakVoice() {
        return files.config().at("/espeak/voice").asString("en-us");
    }

    @Override
    public void close() {
        espeak.close();
        release(model, bench);
    }

    private static void release(AcousticModel model, @Nullable Workbench bench) {
        model.close();
        if (bench != null) {
            bench.close();
        }
    }
}
