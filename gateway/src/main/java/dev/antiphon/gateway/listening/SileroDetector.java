package dev.antiphon.gateway.listening;

import dev.antiphon.models.onnx.OnnxArray;
import dev.antiphon.models.onnx.OnnxGraph;
import dev.antiphon.models.onnx.OnnxSession;
import dev.antiphon.models.onnx.StopSwitch;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One stream's state in Silero VAD, version 5 or later. All streams share the session. */
final class SileroDetector implements VoiceDetector {
    private static final int CONTEXT_SAMPLES = 64;
    private static final int STATE_WIDTH = 128;
    /** Silero gives coughs and the onset of hum up to about 0.9. Below this, a turn's start needs a second opinion. */
    private static final double SURE = 0.96;
    /** On a telephone line Silero lets go before a word has ended. For this long, the second opinion may hold on. */
    private static final int BRIDGED_FRAMES = 16;

    private final OnnxSession session;
    private final StopSwitch neverThrown = new StopSwitch();
    private final float[] input = new float[CONTEXT_SAMPLES + FRAME_SAMPLES];
    private final AdaptiveDetector secondOpinion = new AdaptiveDetector();
    private float[] state = new float[2 * STATE_WIDTH];
    private long framesSinceSure = BRIDGED_FRAMES;
    private boolean mayStartTurn;

    SileroDetector(OnnxSession session) {
        this.session = session;
    }

    /** Runs a frame too, which both warms the session and proves the file. */
    static OnnxSession load(Path file) {
        try (OnnxGraph graph = OnnxGraph.open(file)) {
            if (!Set.copyOf(graph.inputs()).equals(Set.of("input", "state", "sr"))
                    || !graph.outputs().containsAll(Set.of("output", "stateN"))) {
                throw graph.problem("is not Silero VAD 5 or later: its inputs are " + graph.inputs());
            }
            OnnxSession session = graph.load();
            try {
                new SileroDetector(session).speechProbability(new float[FRAME_SAMPLES]);
                return session;
            } catch (IllegalStateException e) {
                session.close();
                throw graph.problem("does not run as Silero VAD: " + e.getMessage());
            }
        }
    }

    @Override
    public double speechProbability(float[] frame) {
        System.arraycopy(input, FRAME_SAMPLES, input, 0, CONTEXT_SAMPLES);
        System.arraycopy(frame, 0, input, CONTEXT_SAMPLES, FRAME_SAMPLES);
        Map<String, float[]> outputs = session.run(
                Map.of(
                        "input", OnnxArray.of(input, 1, input.length),
                        "state", OnnxArray.of(state, 2, 1, STATE_WIDTH),
                        "sr", OnnxArray.of(new long[] {Utterance.PCM_RATE})),
                neverThrown);
        state = Objects.requireNonNull(outputs.get("stateN"));
        double probability = Objects.requireNonNull(outputs.get("output"))[0];
        double opinion = secondOpinion.speechProbability(frame);
        boolean voiced = opinion > 0.5 && secondOpinion.mayStartTurn();
        mayStartTurn = voiced || probability > SURE;
        framesSinceSure = probability > SURE ? 0 : framesSinceSure + 1;
        if (opinion > 0.5 && probability < 0.5 && framesSinceSure <= BRIDGED_FRAMES) {
            mayStartTurn = false;
            return opinion;
        }
        return probability;
    }

    @Override
    public boolean mayStartTurn() {
        return mayStartTurn;
    }
}
