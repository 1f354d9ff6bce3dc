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

    public static PiperCut of(OnnxGraph graph) {
        OnnxNode first = graph.reader(FIRST_LAYER)
                .orElseThrow(() -> graph.problem("is not a Piper voice: it has no weights named " + FIRST_LAYER));
        int samplesPerFrame = graph.nodes().stream()
                .filter(node -> node.operation().equals("ConvTranspose"))
                .mapToInt(node -> node.firstOf("strides", 1))
                .reduce(1, Math::multiplyExact);
        return new PiperCut(
                first.inputs().getFirst(),
                graph.reader("dec.cond.weight").map(node -> node.inputs().getFirst()),
                graph.shape(FIRST_LAYER)[1],
                samplesPerFrame,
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
