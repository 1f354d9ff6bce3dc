package dev.antiphon.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The causal operations of {@link ReferenceBackend}. It keeps every row of every stream, and needs no ring. */
final class ReferenceStreams {
    private record Key(long kept, int slot) {}

    private final Backend memory;
    private final Map<Key, List<float[]>> streams = new HashMap<>();

    ReferenceStreams(Backend memory) {
        this.memory = memory;
    }

    void unfold(Tensor x, Past past, int dilation, Tensor out) {
        forEachRow(
                x,
                past,
                out,
                (_, rows) -> IntStream.range(0, out.cols())
                        .mapToDouble(c -> earlier(rows, past.reach() - c / x.cols() * dilation, c % x.cols()))
                        .toArray());
    }

    void convolveDepthwise(Tensor x, Past past, Tensor weights, Tensor bias, Tensor out) {
        forEachRow(x, past, out, (_, rows) -> {
            double[] sums = new double[x.cols()];
            for (int c = 0; c < sums.length; c++) {
                sums[c] = row(bias.colRange(c, 1), 0)[0];
                for (int tap = 0; tap < weights.rows(); tap++) {
                    sums[c] += earlier(rows, past.reach() - tap, c) * row(weights.colRange(c, 1), tap)[0];
                }
            }
            return sums;
        });
    }

    void attendWindow(Tensor queries, Tensor keysAndValues, Past past, Tensor angles, Tensor out) {
        int size = angles.cols();
        int values = keysAndValues.cols() / 2;
        List<float[]> turns =
                IntStream.range(0, angles.rows()).mapToObj(i -> row(angles, i)).toList();
        forEachRow(keysAndValues, past, out, (r, rows) -> {
            float[] query = row(queries, r);
            double[] result = new double[query.length];
            for (int head = 0; head < query.length; head += size) {
                int key = head / size / (query.length / values) * size;
                double total = 0;
                for (int back = 0; back < Math.min(rows.size(), angles.rows()); back++) {
                    double score = 0;
                    for (int i = 0; i < size; i++) {
                        int pair = i % (size / 2);
                        double partner = i == pair ? -query[head + i + size / 2] : query[head + pair];
                        float[] turn = turns.get(back);
                        score += ((double) query[head + i] * turn[pair] + partner * turn[size / 2 + pair])
                                * earlier(rows, back, key + i);
                    }
                    double weight = Math.exp(score / Math.sqrt(size));
                    total += weight;
                    for (int i = 0; i < size; i++) {
                        result[head + i] += weight * earlier(rows, back, values + key + i);
                    }
                }
                for (int i = 0; i < size; i++) {
                    result[head + i] /= total;
                }
            }
            return result;
        });
    }

    /** {@code result} gets a row's number, and its stream up to and with that row. */
    private void forEachRow(Tensor x, Past past, Tensor out, BiFunction<Integer, List<float[]>, double[]> result) {
        int rowsPerFrame = x.rows() / past.frames().rows();
        int[] frame = new int[Past.COLUMNS];
        for (int f = 0; f < past.frames().rows(); f++) {
            memory.read(past.frames().rowRange(f, 1), frame);
            int slot = frame[Past.FRAMES_AFTER] == Integer.MAX_VALUE ? -1 : frame[Past.SLOT];
            List<float[]> rows = streams.computeIfAbsent(new Key(past.kept().address(), slot), _ -> new ArrayList<>());
            rows.subList(frame[Past.POSITION] * rowsPerFrame, rows.size()).clear();
            for (int r = f * rowsPerFrame; r < (f + 1) * rowsPerFrame; r++) {
                rows.add(row(x, r));
                double[] exact = result.apply(r, rows);
                float[] rounded = new float[exact.length];
                for (int c = 0; c < exact.length; c++) {
                    rounded[c] = (float) exact[c];
                }
                memory.write(rounded, out.rowRange(r, 1));
            }
        }
    }

    private static double earlier(List<float[]> rows, int back, int col) {
        return back < rows.size() ? rows.get(rows.size() - 1 - back)[col] : 0;
    }

    private float[] row(Tensor tensor, int r) {
        float[] values = new float[tensor.cols()];
        memory.read(tensor.rowRange(r, 1), values);
        return values;
    }
}
