package dev.antiphon.models;

import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A GGUF model's rotary embedding, as transformers' {@code rope_parameters}. For Llama 3 the file keeps no parameters,
 * only what each frequency is divided by, so they are worked out again.
 */
final class GgufRope {
    /** Llama 3's. Any would do, since it is only the unit in which the turns are counted. */
    private static final int TRAINED_POSITIONS = 8192;

    private static final double TOLERANCE = 1e-4;

    private GgufRope() {}

    static Map<String, Object> parameters(
            GgufHeader header, String architecture, int headSize, @Nullable GgufTensor divisors) {
        String rope = architecture + ".rope.";
        double base = header.get(rope + "freq_base").asDouble(10_000);
        double factor = header.get(rope + "scaling.factor")
                .asDouble(header.get(rope + "scale_linear").asDouble(1));
        String scaling = header.get(rope + "scaling.type").asString("linear");
        if (factor != 0 && factor != 1 && !scaling.equals("none")) {
            throw header.refused("uses " + scaling + " RoPE scaling, which is not supported");
        }
        if (divisors == null) {
            return Map.of("rope_type", "default", "rope_theta", base);
        }
        if (divisors.rows() != 1 || divisors.cols() != headSize / 2) {
            throw header.file().damaged("rope_freqs.weight does not fit heads of " + headSize);
        }
        return llama3(header, base, divisors.toArray());
    }

    /** The share of a frequency that is kept rises with its turns, on a line that is cut off at 0 and at 1. */
    private static Map<String, Object> llama3(GgufHeader header, double base, float[] divisors) {
        int count = divisors.length;
        if (IntStream.range(0, count).allMatch(i -> divisors[i] == 1)) {
            return Map.of("rope_type", "default", "rope_theta", base);
        }
        double factor = divisors[count - 1];
        double[] turns = new double[count];
        double[] kept = new double[count];
        double steepest = 0;
        double low = 0;
        for (int i = 0; i < count; i++) {
            turns[i] = TRAINED_POSITIONS * Math.pow(base, -(double) i / count) / (2 * Math.PI);
            kept[i] = (factor / divisors[i] - 1) / (factor - 1);
            // Cutting off only flattens, so the steepest pair of neighbours is on the line.
            double slope = i == 0 ? 0 : (kept[i - 1] - kept[i]) / (turns[i - 1] - turns[i]);
            if (slope > steepest) {
                steepest = slope;
                low = turns[i] - kept[i] / slope;
            }
        }
        for (int i = 0; i < count; i++) {
            boolean fits = Math.abs(Math.clamp((turns[i] - low) * steepest, 0, 1) - kept[i]) < TOLERANCE;
            if (!fits || steepest == 0) {
                throw header.refused("has a rope_freqs.weight unlike Llama 3's, which is not supported");
            }
        }
        return Map.ofEntries(
                Map.entry("rope_type", "llama3"),
                Map.entry("rope_theta", base),
                Map.entry("factor", factor),
                Map.entry("low_freq_factor", low),
                Map.entry("high_freq_factor", low + 1 / steepest),
                Map.entry("original_max_position_embeddings", TRAINED_POSITIONS));
    }
}
