package dev.antiphon.models.onnx;

import java.util.Arrays;
import java.util.Optional;

/**
 * Where Piper's graph is cut in two: the values that its vocoder reads. They are found through the vocoder's weights,
 * whose names are the same in every export.
 *
 * @param latents [1 × channels × frames]
 * @param speaker [1 × width × 1], in a voice with several speakers
 * @param fingerprint of the weights that read the latents
 */
public record PiperCut(String latents, Optional<String> speaker, int channels, int samplesPerFrame, int fingerprint) {
    private static final String FIRST_LAYER = "dec.conv_pre.weight";

    /** Published voices have 256. */
    private static final int MAX_SAMPLES_PER_FRAME = 1 << 16;

    public static PiperCut of(OnnxGraph graph) {
        OnnxNode first = graph.reader(FIRST_LAYER)
                .orElseThrow(() -> graph.problem("is not a Piper voice: it has no weights named " + FIRST_LAYER));
        double samplesPerFrame = graph.nodes().stream()
                .filter(node -> node.operation().equals("ConvTranspose"))
                .mapToDouble(node -> node.firstOf("strides", 1))
                .reduce(1, (a, b) -> a * b);
        if (!(samplesPerFrame >= 1 && samplesPerFrame <= MAX_SAMPLES_PER_FRAME)) {
            throw graph.problem("is damaged: its vocoder claims " + (long) samplesPerFrame + " samples for a frame");
        }
        return new PiperCut(
                first.inputs().getFirst(),
                graph.reader("dec.cond.weight").map(node -> node.inputs().getFirst()),
                graph.dimension(FIRST_LAYER, 1),
                (int) samplesPerFrame,
                Arrays.hashCode(graph.matrix(FIRST_LAYER).toArray()));
    }

    /** Turns [rows × anything] into [anything × rows]. The graph is channel by channel; stages go frame by frame. */
    public static float[] transpose(float[] values, int rows) {
        int cols = values.length / rows;
        float[] turned = new float[values.length];
        for (int row = 0; row < rows; row++) {
            for (int col = 0; col < cols; col++) {
                turned[col * rows + row] = values[row * cols + col];
            }
        }
        return turned;
    }
}
