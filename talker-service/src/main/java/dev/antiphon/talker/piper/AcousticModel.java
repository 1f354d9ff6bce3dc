package dev.antiphon.talker.piper;

import dev.antiphon.models.onnx.OnnxArray;
import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.OnnxNode;
import dev.antiphon.models.onnx.OnnxSession;
import dev.antiphon.models.onnx.PiperCut;
import dev.antiphon.models.onnx.StopSwitch;
import dev.antiphon.models.onnx.Subgraph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What the engine leaves of Piper's graph before its vocoder, on ONNX Runtime, with its noise and its speed made inputs.
 * Thread-safe.
 */
final class AcousticModel implements AutoCloseable {
    private static final String DURATION_NOISE = "duration_noise";
    private static final String LATENT_NOISE = "latent_noise";
    private static final String SPEED = "speed";
    /** More than speech needs, which is between two and three. Beyond it the latent noise repeats, harmlessly. */
    private static final int FRAMES_PER_ID = 4;

    /**
     * @param latents [channels × frames]
     * @param durations the frames of each id
     * @param speaker empty for a voice with one speaker
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Output(float[] latents, float[] durations, float[] speaker) {}

    private final PiperCut cut;
    private final float[] scales;

    private final @Nullable String encoded;
    private final String latents;
    private final String durations;
    private final OnnxSession session;

    /** It begins at the graph's value {@code encoded}, or else at the ids, and ends at the value {@code latents}. */
    AcousticModel(OnnxGraph graph, PiperCut cut, @Nullable String encoded, String latents, JsonNode config) {
        this.cut = cut;
        this.encoded = encoded;
        this.latents = latents;
        scales = new float[] {
            config.at("/inference/noise_scale").asFloat(0.667f),
            config.at("/inference/length_scale").asFloat(1),
            config.at("/inference/noise_w").asFloat(0.8f)
        };

        OnnxNode ceiling = nodes(graph, "Ceil", 1).getFirst();
        List<OnnxNode> random = nodes(graph, "RandomNormalLike", 2);
        durations = ceiling.outputs().getFirst();
        List<String> outputs = new ArrayList<>(List.of(latents, durations));
        cut.speaker().ifPresent(outputs::add);
        Subgraph part = graph.subgraph(outputs);
        session = withSpeed(encoded == null ? part : part.startingAt(encoded), ceiling)
                .withNoiseInput(random.get(0), DURATION_NOISE)
                .withNoiseInput(random.get(1), LATENT_NOISE)
                .load();
    }

    /** How much slower than its recordings the voice is set to speak. */
    float lengthScale() {
        return scales[1];
    }

    /** Computes on the caller's thread. {@code encoding} is the encoder's [ids × width], or empty if it begins at the ids. */
    Output run(long[] ids, float[] encoding, Delivery delivery, RandomGenerator random, StopSwitch stop) {
        float speed = delivery.modelSpeed();
        Map<String, OnnxArray> inputs = new HashMap<>(Map.of(
                "input",
                OnnxArray.of(ids, 1, ids.length),
                "input_lengths",
                OnnxArray.of(new long[] {ids.length}),
                "scales",
                OnnxArray.of(scales),
                SPEED,
                OnnxArray.of(new float[] {speed}),
                DURATION_NOISE,
                noise(2 * ids.length, random),
                LATENT_NOISE,
                noise(cut.channels() * (int) Math.ceil(ids.length * FRAMES_PER_ID / speed), random)));
        if (encoded != null) {
            inputs.put(
                    encoded,
                    OnnxArray.of(
                            PiperCut.transpose(encoding, ids.length), 1, encoding.length / ids.length, ids.length));
        }
        if (cut.speaker().isPresent()) {
            inputs.put("sid", OnnxArray.of(new long[] {delivery.speaker()}));
        }
        Map<String, float[]> outputs = session.run(inputs, stop);
        return new Output(
                Objects.requireNonNull(outputs.get(latents)),
                Objects.requireNonNull(outputs.get(durations)),
                outputs.getOrDefault(cut.speaker().orElse(""), new float[0]));
    }

    /**
     * Piper's own length scale rounds each id up to a whole frame, so that halving it does not halve the length. Here
     * the time at which each id ends is divided by the speed and then rounded, which keeps the total true.
     */
    private static Subgraph withSpeed(Subgraph graph, OnnxNode ceiling) {
        return graph.startingAt(SPEED)
                .replacing(
                        ceiling,
                        OnnxNode.of("Ceil", "speed/frames", ceiling.inputs().getFirst()),
                        OnnxNode.of("Size", "speed/one", SPEED),
                        OnnxNode.of("Neg", "speed/last_axis", "speed/one"),
                        OnnxNode.of("CumSum", "speed/ends", "speed/frames", "speed/last_axis"),
                        OnnxNode.of("Sub", "speed/starts", "speed/ends", "speed/frames"),
                        OnnxNode.of("Div", "speed/scaled_ends", "speed/ends", SPEED),
                        OnnxNode.of("Div", "speed/scaled_starts", "speed/starts", SPEED),
                        OnnxNode.of("Ceil", "speed/new_ends", "speed/scaled_ends"),
                        OnnxNode.of("Ceil", "speed/new_starts", "speed/scaled_starts"),
                        OnnxNode.of("Sub", ceiling.outputs().getFirst(), "speed/new_ends", "speed/new_starts"));
    }

    private static List<OnnxNode> nodes(OnnxGraph graph, String operation, int expected) {
        List<OnnxNode> found = graph.nodes().stream()
                .filter(node -> node.operation().equals(operation))
                .toList();
        if (found.size() != expected) {
            throw graph.problem(
                    "is not a Piper voice: it has %d %s nodes, not %d".formatted(found.size(), operation, expected));
        }
        return found;
    }

    private static OnnxArray noise(int count, RandomGenerator random) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return OnnxArray.of(values);
    }

    @Override
    public void close() {
        session.close();
    }
}
