package dev.antiphon.asr.whisper;

import dev.antiphon.engine.ComputePool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds when each token is said. A few heads of the decoder attend to the audio of the token that they are about to
 * write. No back end gives attention weights, so those heads' queries and keys are read back and multiplied here.
 */
final class Aligner {
    private static final int MEDIAN_WIDTH = 7;

    private final Encoder encoder;
    private final Decoder decoder;
    private final WhisperConfig config;
    private final Vocabulary vocabulary;
    private final List<Vocabulary.Head> heads;

    Aligner(Encoder encoder, Decoder decoder, WhisperConfig config, Vocabulary vocabulary) {
        this.encoder = encoder;
        this.decoder = decoder;
        this.config = config;
        this.vocabulary = vocabulary;
        heads = vocabulary.alignmentHeads(config.decoder());
    }

    /**
     * The frame at which each token of {@code text} starts, and then the one at which the last ends.
     *
     * @param opening one without timestamps
     * @param frames how many of the window last encoded the text fills
     */
    int[] starts(List<Integer> opening, List<Integer> text, int frames) {
        List<Integer> tokens = new ArrayList<>(opening);
        tokens.addAll(text);
        tokens.add(vocabulary.end());
        decoder.restart();
        float[][] queries =
                decoder.readForAudioQueries(tokens, layer -> heads.stream().anyMatch(head -> head.layer() == layer));

        float[][] sum = new float[tokens.size()][frames];
        float[] keys = new float[0];
        int keysLayer = -1;
        for (Vocabulary.Head head : heads) {
            if (head.layer() != keysLayer) {
                keysLayer = head.layer();
                keys = encoder.keys(keysLayer, frames);
            }
            float[][] weights = attention(queries[keysLayer], keys, head.index());
            standardiseOverTokens(weights);
            ComputePool.parallelFor(weights.length, token -> addMedians(weights[token], sum[token]));
        }
        // A row belongs to the token that comes after it.
        return TimeWarp.firstFrames(Arrays.copyOfRange(sum, opening.size() - 1, tokens.size() - 1));
    }

    /** [tokens × frames] of one head, from [tokens × width] and [frames × width]. */
    private float[][] attention(float[] queries, float[] keys, int head) {
        int width = config.width();
        int size = width / config.decoder().heads();
        int frames = keys.length / width;
        // Transposed, so that the inner loop below is one that the compiler vectorises.
        float[][] columns = new float[size][frames];
        for (int frame = 0; frame < frames; frame++) {
            for (int i = 0; i < size; i++) {
                columns[i][frame] = keys[frame * width + head * size + i];
            }
        }
        float[][] weights = new float[queries.length / width][frames];
        ComputePool.parallelFor(weights.length, token -> {
            for (int i = 0; i < size; i++) {
                addScaled(
                        columns[i], queries[token * width + head * size + i] / (float) Math.sqrt(size), weights[token]);
            }
            softmax(weights[token]);
        });
        return weights;
    }

    private static void addScaled(float[] x, float scale, float[] sum) {
        for (int i = 0; i < sum.length; i++) {
            sum[i] += scale * x[i];
        }
    }

    private static void softmax(float[] row) {
        double logSum = Logits.logSumExp(row, 0, row.length);
        for (int i = 0; i < row.length; i++) {
            row[i] = (float) Math.exp(row[i] - logSum);
        }
    }

    /** Some frames draw the attention of every token. This leaves which token each frame draws most. */
    private static void standardiseOverTokens(float[][] weights) {
        for (int frame = 0; frame < weights[0].length; frame++) {
            double sum = 0;
            double squares = 0;
            for (float[] row : weights) {
                sum += row[frame];
                squares += (double) row[frame] * row[frame];
            }
            double mean = sum / weights.length;
            double variance = squares / weights.length - mean * mean;
            double scale = variance > 0 ? 1 / Math.sqrt(variance) : 0;
            for (float[] row : weights) {
                row[frame] = (float) ((row[frame] - mean) * scale);
            }
        }
    }

    private static void addMedians(float[] row, float[] sum) {
        float[] sorted = new float[MEDIAN_WIDTH];
        for (int frame = 0; frame < row.length; frame++) {
            for (int count = 0; count < MEDIAN_WIDTH; count++) {
                float value = row[Math.clamp(frame + count - MEDIAN_WIDTH / 2L, 0, row.length - 1)];
                int at = count;
                for (; at > 0 && sorted[at - 1] > value; at--) {
                    sorted[at] = sorted[at - 1];
                }
                sorted[at] = value;
            }
            sum[frame] += sorted[MEDIAN_WIDTH / 2];
        }
    }
}
