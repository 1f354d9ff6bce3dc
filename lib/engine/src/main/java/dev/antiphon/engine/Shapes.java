package dev.antiphon.engine;

import org.jspecify.annotations.Nullable;

/** What each operation of {@link Backend} demands of its arguments. Kernels trust these checks and make no others. */
public final class Shapes {
    /** The widest logits of {@link Backend#drawCode}. */
    public static final int MOST_CODES = 4096;

    /** The widest tensor of {@link Backend#roll}. */
    public static final int MOST_ROLLED = 1024;

    private Shapes() {}

    public static void require(boolean holds, String demand) {
        if (!holds) {
            throw new IllegalArgumentException(demand);
        }
    }

    public static void transfer(Tensor tensor, Tensor.Type type, int hostLength) {
        is(tensor, type, tensor.rows(), tensor.cols());
        require(hostLength >= tensor.size(), "the array is smaller than the tensor");
    }

    public static void embed(Weights table, Tensor ids, Tensor out) {
        floats(out, ids.rows(), table.inputs());
        indices(ids, out.rows());
    }

    public static void gather(Tensor x, Tensor indices, Tensor out) {
        floats(x, x.rows(), out.cols());
        floats(out, indices.rows(), x.cols());
        indices(indices, out.rows());
    }

    public static void convolve(Tensor x, Weights weights, Taps taps, Epilogue epilogue, Tensor out) {
        require(weights.inputs() % taps.count() == 0, "the taps do not divide the weights' inputs");
        floats(x, taps.equals(Taps.POINTWISE) ? out.rows() : x.rows(), weights.inputs() / taps.count());
        floats(out, out.rows(), weights.outputs());
        if (epilogue.bias() != null) {
            floats(epilogue.bias(), 1, out.cols());
        }
        if (epilogue.residual() != null) {
            floats(epilogue.residual(), out.rows(), out.cols());
        }
    }

    /** {@code perColumn} holds the gain, and the bias if there is one. */
    public static void norm(Tensor x, Tensor out, Tensor... perColumn) {
        elementwise(x, out);
        for (Tensor vector : perColumn) {
            floats(vector, 1, x.cols());
        }
    }

    public static void elementwise(Tensor x, Tensor out) {
        floats(x, out.rows(), out.cols());
        floats(out, x.rows(), x.cols());
    }

    public static void unfold(Tensor x, Past past, int dilation, Tensor out) {
        require(dilation > 0 && past.reach() % dilation == 0, "the dilation must divide the reach");
        stream(x, past);
        floats(out, x.rows(), (past.reach() / dilation + 1) * x.cols());
    }

    public static void convolveDepthwise(Tensor x, Past past, Tensor weights, Tensor bias, Tensor out) {
        stream(x, past);
        floats(weights, past.reach() + 1, x.cols());
        norm(x, out, bias);
    }

    public static void attendRelative(Tensor heads, Tensor nearby, Tensor out) {
        int headSize = nearby.cols() / 2;
        require(headSize > 0 && out.cols() % headSize == 0, "rows must be whole heads");
        floats(nearby, nearby.rows() | 1, 2 * headSize);
        floats(heads, out.rows(), 3 * out.cols());
        floats(out, out.rows(), out.cols());
    }

    public static void attendWindow(Tensor queries, Tensor keysAndValues, Past past, Tensor angles, Tensor out) {
        int headSize = angles.cols();
        require(
                headSize % 2 == 0 && keysAndValues.cols() % (2 * headSize) == 0,
                "rows must be whole heads of even size");
        require(queries.cols() % (keysAndValues.cols() / 2) == 0, "KV heads must divide the query heads");
        require(past.reach() < Past.WIDEST_WINDOW, "the window is too wide");
        stream(keysAndValues, past);
        floats(angles, past.reach() + 1, headSize);
        floats(queries, keysAndValues.rows(), queries.cols());
        elementwise(queries, out);
    }

    private static void stream(Tensor x, Past past) {
        require(past.frames().rows() > 0 && x.rows() % past.frames().rows() == 0, "the rows must be whole frames");
        floats(x, x.rows(), past.kept().cols());
        floats(past.kept(), past.kept().rows(), x.cols());
    }

    public static void gated(Tensor halves, Tensor out) {
        floats(halves, out.rows(), 2 * out.cols());
        floats(out, out.rows(), out.cols());
    }

    public static void rotate(Tensor heads, Tensor angles, Tensor positions) {
        require(angles.cols() % 2 == 0 && heads.cols() % angles.cols() == 0, "rows must be whole heads of even size");
        floats(heads, positions.rows(), heads.cols());
        floats(angles, angles.rows(), angles.cols());
        indices(positions, heads.rows());
    }

    public static void store(Tensor keys, Tensor values, KvRows rows, KvCache cache) {
        floats(keys, rows.count(), cache.heads() * cache.headSize());
        elementwise(keys, values);
    }

    public static void normedLinear(
            Tensor x, Fusions.Norm norm, Fusions.Projection projection, Tensor scratch, Tensor out) {
        norm(x, scratch, norm.gain());
        convolve(x, projection.weights(), Taps.POINTWISE, Epilogue.biased(projection.bias()), out);
    }

    public static void rotateAndStore(
            Tensor heads, Fusions.@Nullable HeadNorms norms, Tensor angles, KvRows rows, KvCache cache) {
        rotate(heads, angles, rows.positions());
        require(angles.cols() == cache.headSize(), "the angles are for heads of another size");
        require(heads.cols() > 2 * cache.heads() * cache.headSize(), "rows must hold queries, keys and values");
        if (norms != null) {
            floats(norms.query().gain(), 1, cache.headSize());
            floats(norms.key().gain(), 1, cache.headSize());
        }
    }

    public static void copyPage(KvCache cache, int from, int to) {
        require(Math.min(from, to) >= 0 && Math.max(from, to) < cache.pages(), "the cache has no such page");
    }

    public static void attend(Tensor queries, KvRows rows, KvCache cache, Tensor out) {
        require(queries.cols() % (cache.heads() * cache.headSize()) == 0, "KV heads must divide the query heads");
        floats(queries, rows.count(), queries.cols());
        elementwise(queries, out);
    }

    public static void sample(Tensor logits, Tensor settings, Tensor keys, Tensor out) {
        floats(logits, out.rows(), logits.cols());
        floats(settings, out.rows(), 2);
        indices(keys, out.rows());
        indices(out, logits.rows());
    }

    public static void drawCode(Tensor logits, Tensor keys, @Nullable Tensor seen, Tensor out) {
        require(logits.cols() <= MOST_CODES, "there are too many ids to draw from");
        floats(logits, out.rows(), logits.cols());
        indices(keys, out.rows());
        indices(out, logits.rows());
        if (seen != null) {
            is(seen, Tensor.Type.INT, out.rows(), TopK.seenColumns(logits.cols()));
        }
    }

    public static void addEmbeddings(Weights table, Tensor ids, Tensor x) {
        floats(x, ids.rows(), table.inputs());
        is(ids, Tensor.Type.INT, x.rows(), ids.cols());
    }

    public static void roll(Tensor x, int by) {
        require(x.cols() <= MOST_ROLLED && by >= 0 && by <= x.cols(), "the tensor is too wide, or too narrow, to roll");
        is(x, Tensor.Type.INT, x.rows(), x.cols());
    }

    public static void steerStop(Tensor rules, int stopToken, Tensor logits) {
        require(stopToken >= 0 && stopToken < logits.cols(), "the stop token is not among the logits");
        is(rules, Tensor.Type.INT, logits.rows(), StopRule.COLUMNS);
        floats(logits, rules.rows(), logits.cols());
    }

    public static void advanceStop(Tensor drawn, Tensor levels, Tensor rules) {
        is(rules, Tensor.Type.INT, drawn.rows(), StopRule.COLUMNS);
        indices(drawn, rules.rows());
        indices(levels, levels.rows());
    }

    public static void scatterAdd(Tensor amounts, Tensor cells, Tensor x) {
        floats(amounts, cells.rows(), 1);
        is(cells, Tensor.Type.INT, amounts.rows(), 2);
        floats(x, x.rows(), x.cols());
    }

    public static void logprobs(Tensor logits, Tensor drawn, Tensor rows, Tensor tokens, Tensor out) {
        require(out.cols() - 1 <= logits.cols(), "there are fewer tokens than are asked for");
        floats(logits, drawn.rows(), logits.cols());
        indices(drawn, logits.rows());
        indices(rows, out.rows());
        is(tokens, Tensor.Type.INT, out.rows(), out.cols());
        floats(out, rows.rows(), tokens.cols());
    }

    static void indices(Tensor tensor, int rows) {
        is(tensor, Tensor.Type.INT, rows, 1);
    }

    private static void floats(Tensor tensor, int rows, int cols) {
        is(tensor, Tensor.Type.FLOAT, rows, cols);
    }

    private static void is(Tensor tensor, Tensor.Type type, int rows, int cols) {
        if (tensor.type() != type || tensor.rows() != rows || tensor.cols() != cols) {
            throw new IllegalArgumentException("expected %s [%d × %d], got %s [%d × %d]"
                    .formatted(type, rows, cols, tensor.type(), tensor.rows(), tensor.cols()));
        }
    }
}
