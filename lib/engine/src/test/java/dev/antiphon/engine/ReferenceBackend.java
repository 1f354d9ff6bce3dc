package dev.antiphon.engine;

import static dev.antiphon.engine.KvCache.PAGE_TOKENS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Every operation in plain scalar code, summing in double. It is what the real back ends are held to. */
public final class ReferenceBackend implements Backend {
    private record Matrix(int outputs, int inputs, Tensor values) implements Weights {}

    private record Cache(int pages, int heads, int headSize, Tensor keys, Tensor values) implements KvCache {}

    /** An address holds its buffer's number in the high half. Floats are kept as their bits. */
    private final List<int[]> buffers = new ArrayList<>();

    private final ReferenceStreams streams = new ReferenceStreams(this);

    @Override
    public Tensor floats(int rows, int cols) {
        return allocate(Tensor.Type.FLOAT, rows, cols);
    }

    @Override
    public Tensor ints(int rows, int cols) {
        return allocate(Tensor.Type.INT, rows, cols);
    }

    @Override
    public Weights weights(HostMatrix source, Precision precision) {
        return new Matrix(source.rows(), source.cols(), constant(source));
    }

    @Override
    public KvCache kvCache(int pages, int heads, int headSize, KvType type) {
        int slots = pages * PAGE_TOKENS;
        return new Cache(pages, heads, headSize, floats(slots, heads * headSize), floats(slots, heads * headSize));
    }

    @Override
    public void write(float[] from, Tensor to) {
        fill(to, (r, c) -> from[r * to.cols() + c]);
    }

    @Override
    public void write(int[] from, Tensor to) {
        for (int i = 0; i < to.size(); i++) {
            setInt(to, i / to.cols(), i % to.cols(), from[i]);
        }
    }

    @Override
    public void read(Tensor from, float[] to) {
        for (int i = 0; i < from.size(); i++) {
            to[i] = (float) get(from, i / from.cols(), i % from.cols());
        }
    }

    @Override
    public void read(Tensor from, int[] to) {
        for (int i = 0; i < from.size(); i++) {
            to[i] = getInt(from, i / from.cols(), i % from.cols());
        }
    }

    @Override
    public void embed(Weights table, Tensor ids, Tensor out) {
        gather(((Matrix) table).values(), ids, out);
    }

    @Override
    public void gather(Tensor x, Tensor indices, Tensor out) {
        fill(out, (r, c) -> get(x, getInt(indices, r, 0), c));
    }

    @Override
    public void convolve(Tensor x, Weights weights, Taps taps, Epilogue epilogue, Tensor out) {
        Tensor matrix = ((Matrix) weights).values();
        fill(out, (r, c) -> {
            double sum = epilogue.bias() == null ? 0 : get(epilogue.bias(), 0, c);
            for (int tap = 0; tap < taps.count(); tap++) {
                int row = taps.inputRow(r, tap);
                for (int k = 0; row >= 0 && row < x.rows() && k < x.cols(); k++) {
                    sum += get(x, row, k) * get(matrix, c, tap * x.cols() + k);
                }
            }
            double activated = switch (epilogue.activation()) {
                case NONE -> sum;
                case GELU -> sum * normalCdf(sum);
                case GELU_TANH ->
                    sum / 2 * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (sum + 0.044715 * sum * sum * sum)));
                case TANH -> Math.tanh(sum);
            };
            return activated + (epilogue.residual() == null ? 0 : get(epilogue.residual(), r, c));
        });
    }

    @Override
    public void rmsNorm(Tensor x, Tensor gain, float epsilon, Tensor out) {
        for (int r = 0; r < x.rows(); r++) {
            double[] row = row(x, r);
            double rms = Math.sqrt(Arrays.stream(row).map(v -> v * v).sum() / row.length + epsilon);
            fill(out.rowRange(r, 1), (_, c) -> row[c] / rms * get(gain, 0, c));
        }
    }

    @Override
    public void layerNorm(Tensor x, Tensor gain, Tensor bias, float epsilon, Tensor out) {
        for (int r = 0; r < x.rows(); r++) {
            double[] row = row(x, r);
            double mean = Arrays.stream(row).sum() / row.length;
            double variance =
                    Arrays.stream(row).map(v -> (v - mean) * (v - mean)).sum() / row.length;
            fill(
                    out.rowRange(r, 1),
                    (_, c) -> (row[c] - mean) / Math.sqrt(variance + epsilon) * get(gain, 0, c) + get(bias, 0, c));
        }
    }

    @Override
    public void add(Tensor a, Tensor b, Tensor out) {
        fill(out, (r, c) -> get(a, r, c) + get(b, r, c));
    }

    @Override
    public void leakyRelu(Tensor x, float slope, float scale, Tensor out) {
        fill(out, (r, c) -> scale * Math.max(get(x, r, c), slope * get(x, r, c)));
    }

    @Override
    public void snake(Tensor x, Tensor frequencies, Tensor gains, Tensor out) {
        fill(
                out,
                (r, c) ->
                        get(x, r, c) + get(gains, 0, c) * Math.pow(Math.sin(get(frequencies, 0, c) * get(x, r, c)), 2));
    }

    @Override
    public void unfold(Tensor x, Past past, int dilation, Tensor out) {
        streams.unfold(x, past, dilation, out);
    }

    @Override
    public void convolveDepthwise(Tensor x, Past past, Tensor weights, Tensor bias, Tensor out) {
        streams.convolveDepthwise(x, past, weights, bias, out);
    }

    @Override
    public void attendWindow(Tensor queries, Tensor keysAndValues, Past past, Tensor angles, Tensor out) {
        streams.attendWindow(queries, keysAndValues, past, angles, out);
    }

    @Override
    public void attendRelative(Tensor heads, Tensor nearby, Tensor out) {
        int size = nearby.cols() / 2;
        for (int n = 0; n < out.size() / size; n++) {
            int r = n % out.rows();
            int head = n / out.rows() * size;
            Cell seen = (row, i) -> {
                int near = row - r + nearby.rows() / 2;
                return get(heads, row, (1 + i / size) * out.cols() + head + i % size)
                        + (near >= 0 && near < nearby.rows() ? get(nearby, near, i) : 0);
            };
            double[] scores = new double[out.rows()];
            Arrays.setAll(
                    scores,
                    row -> IntStream.range(0, size)
                            .mapToDouble(i -> get(heads, r, head + i) * seen.at(row, i))
                            .sum());
            double[] weights = softmax(scores, Math.sqrt(size));
            fill(
                    out.rowRange(r, 1).colRange(head, size),
                    (_, i) -> IntStream.range(0, out.rows())
                            .mapToDouble(row -> weights[row] * seen.at(row, size + i))
                            .sum());
        }
    }

    @Override
    public void swiGlu(Tensor gateAndUp, Tensor out) {
        fill(
                out,
                (r, c) -> get(gateAndUp, r, c)
                        / (1 + Math.exp(-get(gateAndUp, r, c)))
                        * get(gateAndUp, r, out.cols() + c));
    }

    @Override
    public void gatedTanh(Tensor valueAndGate, Tensor out) {
        fill(out, (r, c) -> Math.tanh(get(valueAndGate, r, c)) / (1 + Math.exp(-get(valueAndGate, r, out.cols() + c))));
    }

    @Override
    public void rotate(Tensor heads, Tensor angles, Tensor positions) {
        int half = angles.cols() / 2;
        for (int r = 0; r < heads.rows(); r++) {
            double[] row = row(heads, r);
            double[] angle = row(angles, getInt(positions, r, 0));
            fill(heads.rowRange(r, 1), (_, c) -> {
                double partner = c % (2 * half) < half ? -row[c + half] : row[c - half];
                return row[c] * angle[c % half] + partner * angle[half + c % half];
            });
        }
    }

    @Override
    public void store(Tensor keys, Tensor values, KvRows rows, KvCache kv) {
        Cache cache = (Cache) kv;
        for (int r = 0; r < rows.count(); r++) {
            int row = r;
            if (getInt(rows.sequences(), r, 0) != KvRows.PADDING) {
                int slot = slot(rows, r, getInt(rows.positions(), r, 0));
                fill(cache.keys().rowRange(slot, 1), (_, c) -> get(keys, row, c));
                fill(cache.values().rowRange(slot, 1), (_, c) -> get(values, row, c));
            }
        }
    }

    @Override
    public void copyPage(KvCache kv, int from, int to) {
        for (Tensor half : List.of(((Cache) kv).keys(), ((Cache) kv).values())) {
            fill(half.rowRange(to * PAGE_TOKENS, PAGE_TOKENS), (r, c) -> get(half, from * PAGE_TOKENS + r, c));
        }
    }

    @Override
    public void attend(Tensor queries, KvRows rows, KvCache kv, Tensor out) {
        Cache cache = (Cache) kv;
        int size = cache.headSize();
        int heads = queries.cols() / size;
        for (int r = 0; r < rows.count(); r++) {
            int visible = getInt(rows.sequences(), r, 0) == KvRows.PADDING ? 0 : getInt(rows.visible(), r, 0);
            for (int head = 0; head < heads; head++) {
                int kvColumn = head / (heads / cache.heads()) * size;
                double[] scores = new double[visible];
                for (int p = 0; p < visible; p++) {
                    for (int i = 0; i < size; i++) {
                        scores[p] +=
                                get(queries, r, head * size + i) * get(cache.keys(), slot(rows, r, p), kvColumn + i);
                    }
                    if (rows.counts() != null) {
                        scores[p] += Math.sqrt(size) * Math.log(get(rows.counts(), 0, p));
                    }
                }
                double[] weights = softmax(scores, Math.sqrt(size));
                double[] result = new double[size];
                for (int p = 0; p < visible; p++) {
                    for (int i = 0; i < size; i++) {
                        result[i] += weights[p] * get(cache.values(), slot(rows, r, p), kvColumn + i);
                    }
                }
                fill(out.rowRange(r, 1).colRange(head * size, size), (_, c) -> result[c]);
            }
        }
    }

    @Override
    public void sample(Tensor logits, Tensor settings, Tensor keys, Tensor out) {
        for (int r = 0; r < logits.rows(); r++) {
            setInt(out, r, 0, draw(row(logits, r), get(settings, r, 0), get(settings, r, 1), getInt(keys, r, 0)));
        }
    }

    @Override
    public void drawCode(Tensor logits, TopK rule, Tensor keys, Tensor seen, int offset, Tensor out) {
        for (int r = 0; r < logits.rows(); r++) {
            double[] scores = row(logits, r);
            for (int id = 0; seen != null && id < scores.length; id++) {
                if ((getInt(seen, r, id / 32) & 1 << id % 32) != 0) {
                    scores[id] = rule.penalised((float) scores[id]);
                }
            }
            double least = scores[ranked(scores).get(Math.min(rule.k(), scores.length) - 1)];
            Arrays.setAll(scores, id -> scores[id] < least ? Double.NEGATIVE_INFINITY : scores[id]);
            int id = draw(scores, rule.temperature(), 1, getInt(keys, r, 0));
            setInt(out, r, 0, offset + id);
            if (seen != null) {
                setInt(seen, r, id / 32, getInt(seen, r, id / 32) | 1 << id % 32);
            }
        }
    }

    @Override
    public void addEmbeddings(Weights table, Tensor ids, Tensor x) {
        fill(x, (r, c) -> {
            IntStream named = IntStream.range(0, ids.cols()).map(i -> getInt(ids, r, i));
            return get(x, r, c)
                    + named.filter(id -> id >= 0)
                            .mapToDouble(id -> get(((Matrix) table).values(), id, c))
                            .sum();
        });
    }

    @Override
    public void roll(Tensor x, int by) {
        int[] before = new int[(int) x.size()];
        read(x, before);
        for (int i = 0; i < before.length; i++) {
            setInt(x, i / x.cols(), Math.floorMod(i - by, x.cols()), before[i]);
        }
    }

    @Override
    public void steerStop(Tensor rules, int stopToken, Tensor logits) {
        int[] cells = new int[(int) rules.size()];
        read(rules, cells);
        fill(logits, (r, c) -> {
            StopRule.Progress soFar = StopRule.Progress.read(cells, r);
            StopRule.Verdict verdict = StopRule.read(cells, r).decide(soFar);
            if (soFar.stopped() || verdict.forces()) {
                return c == stopToken ? 0 : Double.NEGATIVE_INFINITY;
            }
            return c == stopToken && verdict == StopRule.Verdict.MASKED ? Double.NEGATIVE_INFINITY : get(logits, r, c);
        });
    }

    @Override
    @SuppressWarnings("EnumOrdinal")
    public void advanceStop(Tensor drawn, int stopToken, Tensor levels, Tensor rules) {
        int[] cells = new int[(int) rules.size()];
        read(rules, cells);
        for (int r = 0; r < rules.rows(); r++) {
            int code = getInt(drawn, r, 0);
            StopRule.Level level = StopRule.Level.values()[code < levels.rows() ? getInt(levels, code, 0) : 0];
            StopRule rule = StopRule.read(cells, r);
            rule.write(rule.advance(StopRule.Progress.read(cells, r), code == stopToken, level), cells, r);
        }
        write(cells, rules);
    }

    @Override
    public void scatterAdd(Tensor amounts, Tensor cells, Tensor x) {
        for (int i = 0; i < cells.rows(); i++) {
            Tensor cell = x.rowRange(getInt(cells, i, 0), 1).colRange(getInt(cells, i, 1), 1);
            add(cell, amounts.rowRange(i, 1), cell);
        }
    }

    @Override
    public void logprobs(Tensor logits, Tensor drawn, Tensor rows, Tensor tokens, Tensor out) {
        for (int i = 0; i < rows.rows(); i++) {
            int r = getInt(rows, i, 0);
            double[] probabilities = softmax(row(logits, r), 1);
            List<Integer> ranked = ranked(row(logits, r));
            for (int c = 0; c < tokens.cols(); c++) {
                setInt(tokens, i, c, c == 0 ? getInt(drawn, r, 0) : ranked.get(c - 1));
            }
            Tensor named = tokens.rowRange(i, 1);
            fill(out.rowRange(i, 1), (_, c) -> Math.log(probabilities[getInt(named, 0, c)]));
        }
    }

    @Override
    public Runnable record(Runnable step) {
        return step;
    }

    @Override
    public long allocatedBytes() {
        return buffers.stream()
                .mapToLong(buffer -> (long) buffer.length * Integer.BYTES)
                .sum();
    }

    @Override
    public long graphReplays() {
        return 0;
    }

    @Override
    public void close() {}

    private static List<Integer> ranked(double[] logits) {
        return IntStream.range(0, logits.length)
                .boxed()
                .sorted(Comparator.comparingDouble(token -> -logits[token]))
                .toList();
    }

    private static int draw(double[] logits, double temperature, double topP, int key) {
        List<Integer> ranked = ranked(logits);
        if (temperature == 0) {
            return ranked.getFirst();
        }
        double[] probabilities = softmax(logits, temperature);
        List<Integer> eligible = new ArrayList<>();
        double held = 0;
        for (int token : ranked) {
            if (held >= topP && logits[token] < logits[eligible.getLast()]) {
                break;
            }
            eligible.add(token);
            held += probabilities[token];
        }
        return eligible.stream()
                .max(Comparator.comparingDouble(token -> logits[token] / temperature + Sampling.noise(key, token)))
                .orElseThrow();
    }

    private static double[] softmax(double[] scores, double divisor) {
        double max = Arrays.stream(scores).max().orElse(0);
        double[] weights =
                Arrays.stream(scores).map(s -> Math.exp((s - max) / divisor)).toArray();
        double total = Arrays.stream(weights).sum();
        return Arrays.stream(weights).map(w -> w / total).toArray();
    }

    /** By its power series, which shares nothing with the approximations that kernels use. */
    private static double normalCdf(double x) {
        if (Math.abs(x) > 8) {
            return x > 0 ? 1 : 0;
        }
        double sum = 0;
        double term = x;
        for (int n = 3; Math.abs(term) > 1e-17; n += 2) {
            sum += term;
            term *= x * x / n;
        }
        return 0.5 + sum * Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI);
    }

    private interface Cell {
        double at(int row, int col);
    }

    private void fill(Tensor tensor, Cell cell) {
        for (int r = 0; r < tensor.rows(); r++) {
            for (int c = 0; c < tensor.cols(); c++) {
                setInt(tensor, r, c, Float.floatToRawIntBits((float) cell.at(r, c)));
            }
        }
    }

    private int slot(KvRows rows, int row, int position) {
        int page = getInt(rows.pageTable(), getInt(rows.sequences(), row, 0), position / PAGE_TOKENS);
        return page * PAGE_TOKENS + position % PAGE_TOKENS;
    }

    private Tensor allocate(Tensor.Type type, int rows, int cols) {
        buffers.add(new int[rows * cols]);
        return new Tensor(type, (long) (buffers.size() - 1) << 32, rows, cols, cols);
    }

    private double[] row(Tensor tensor, int row) {
        return IntStream.range(0, tensor.cols())
                .mapToDouble(c -> get(tensor, row, c))
                .toArray();
    }

    private double get(Tensor tensor, int row, int col) {
        return Float.intBitsToFloat(getInt(tensor, row, col));
    }

    private int getInt(Tensor tensor, int row, int col) {
        long address = tensor.rowAddress(row);
        return buffers.get((int) (address >> 32))[(int) address / 4 + col];
    }

    private void setInt(Tensor tensor, int row, int col, int value) {
        long address = tensor.rowAddress(row);
        buffers.get((int) (address >> 32))[(int) address / 4 + col] = value;
    }
}
