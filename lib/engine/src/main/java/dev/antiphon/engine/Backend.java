package dev.antiphon.engine;

import org.jspecify.annotations.Nullable;

/**
 * The operations that every model is written in. They take effect in the order of their calls, perhaps after the call
 * has returned; only {@code read} waits. One thread at a time may use a back end. It owns all that it allocates, until
 * it is closed.
 *
 * <p>Activations are float32 with one row for each token or time step. No operation allocates or reads back, so a run
 * of them can be {@linkplain #record recorded}. Outputs must not overlap inputs unless an operation allows it.
 */
public interface Backend extends AutoCloseable {
    /** A new tensor of zeros. */
    Tensor floats(int rows, int cols);

    /** A new int32 tensor of zeros. */
    Tensor ints(int rows, int cols);

    /** Packs a matrix of [outputs × inputs] for {@link #linear}, {@link #convolve} and {@link #embed}. */
    Weights weights(HostMatrix source, Precision precision);

    /** One layer's keys and values. A page holds nothing meaningful until it is written. */
    KvCache kvCache(int pages, int heads, int headSize, KvType type);

    default KvCache kvCache(int pages, int heads, int headSize) {
        return kvCache(pages, heads, headSize, widestKvType());
    }

    /** The most exact of the types that its caches can have. */
    default KvType widestKvType() {
        return KvType.FLOAT32;
    }

    /** Fills {@code to} row by row from the start of {@code from}, which the caller may then reuse. */
    void write(float[] from, Tensor to);

    void write(int[] from, Tensor to);

    /** Waits for earlier operations, and copies {@code from} row by row to the start of {@code to}. */
    void read(Tensor from, float[] to);

    void read(Tensor from, int[] to);

    /** {@code out[r] = table[ids[r]]}; {@code ids} is [rows × 1]. */
    void embed(Weights table, Tensor ids, Tensor out);

    /** {@code out[r] = x[indices[r]]}; {@code indices} is [rows × 1]. */
    void gather(Tensor x, Tensor indices, Tensor out);

    /** {@code out = epilogue(x · weightsᵀ)}. */
    default void linear(Tensor x, Weights weights, Epilogue epilogue, Tensor out) {
        convolve(x, weights, Taps.POINTWISE, epilogue, out);
    }

    /**
     * A convolution along the rows. Output row {@code r} is the product of the weights and the rows {@code
     * taps.inputRow(r, tap)} of {@code x} laid side by side, so the weights are [outputs × (taps · x.cols)]. Rows
     * outside {@code x} count as zeros, and {@code out} says how many rows to make.
     */
    void convolve(Tensor x, Weights weights, Taps taps, Epilogue epilogue, Tensor out);

    /** {@code out = x / sqrt(mean(x²) + epsilon) · gain} for each row; {@code gain} is [1 × cols]. {@code out} may be {@code x}. */
    void rmsNorm(Tensor x, Tensor gain, float epsilon, Tensor out);

    /** {@code out = (x − mean) / sqrt(variance + epsilon) · gain + bias} for each row. */
    void layerNorm(Tensor x, Tensor gain, Tensor bias, float epsilon, Tensor out);

    /** {@code out = a + b}. {@code out} may be either of them. */
    void add(Tensor a, Tensor b, Tensor out);

    /** {@code out = scale · max(x, slope · x)}, with {@code slope} from 0 to 1. {@code out} may be {@code x}. */
    void leakyRelu(Tensor x, float slope, float scale, Tensor out);

    /** {@code out = x + gains · sin²(frequencies · x)}, both of them [1 × cols]. {@code out} may be {@code x}. */
    void snake(Tensor x, Tensor frequencies, Tensor gains, Tensor out);

    /**
     * Lays side by side every {@code dilation}th row of a stream, from {@code past.reach} rows back up to the row itself,
     * with zeros before its start. {@link #linear} of the result is a causal convolution.
     */
    void unfold(Tensor x, Past past, int dilation, Tensor out);

    /** A causal convolution of each column by itself. {@code weights} is [(past.reach + 1) × cols], the oldest tap first. */
    void convolveDepthwise(Tensor x, Past past, Tensor weights, Tensor bias, Tensor out);

    /**
     * Attention, as in {@link #attend}, of each row to itself and the {@code past.reach} before it in its stream. Neither
     * queries nor keys come {@linkplain #rotate rotated}: a query is turned by its distance from each key. That gives the
     * same scores, and does not depend on how long the stream has run.
     *
     * @param keysAndValues each row's keys, then its values
     * @param angles [(past.reach + 1) × headSize], by distance
     */
    void attendWindow(Tensor queries, Tensor keysAndValues, Past past, Tensor angles, Tensor out);

    /**
     * Attention, as in {@link #attend}, of each row to all the rows. Seen from row {@code r}, the key and the value of row
     * {@code r + d} each have row {@code reach + d} of {@code nearby} added, in every head, if there is such a row.
     *
     * @param heads each row's queries, then its keys, then its values
     * @param nearby [(2 · reach + 1) × 2 · headSize]: what is added to a key, then what is added to a value
     */
    void attendRelative(Tensor heads, Tensor nearby, Tensor out);

    /** {@code out = silu(gate) · up}, where each row of {@code gateAndUp} is the gate followed by up. */
    void swiGlu(Tensor gateAndUp, Tensor out);

    /** {@code out = tanh(value) · sigmoid(gate)}, where each row of {@code valueAndGate} is the value followed by the gate. */
    void gatedTanh(Tensor valueAndGate, Tensor out);

    /**
     * Rotary position embedding, in place. Each row of {@code heads} is some heads side by side, and element {@code i}
     * of a head turns with element {@code i + headSize / 2}.
     *
     * @param angles [positions × headSize]: each position's cosines, then its sines
     * @param positions [rows × 1]
     */
    void rotate(Tensor heads, Tensor angles, Tensor positions);

    /** Writes each row's key and value, [rows × (cache.heads · headSize)], at its position in its sequence. */
    void store(Tensor keys, Tensor values, KvRows rows, KvCache cache);

    /** Makes page {@code to} hold what page {@code from} does. They may be the same. */
    void copyPage(KvCache cache, int from, int to);

    /**
     * {@code softmax(q · Kᵀ / sqrt(headSize)) · V} for each head of each row, over the positions of the row's sequence
     * that it can see. Consecutive query heads share a KV head when there are more of them.
     */
    void attend(Tensor queries, KvRows rows, KvCache cache, Tensor out);

    /**
     * Draws a token for each row of {@code logits} into {@code out}, [rows × 1], by the rule of {@link Sampling}.
     *
     * @param settings [rows × 2]: temperature and top-p
     * @param keys int32 [rows × 1]: the key of each row's noise
     */
    void sample(Tensor logits, Tensor settings, Tensor keys, Tensor out);

    /**
     * Draws an id for each row of {@code logits}, and writes {@code offset + id} into {@code out}, [rows × 1].
     *
     * @param keys int32 [rows × 1]: the key of each row's noise
     * @param seen int32 [rows × {@link TopK#seenColumns}]: the ids to penalise, which the drawn one then joins
     */
    void drawCode(Tensor logits, TopK rule, Tensor keys, @Nullable Tensor seen, int offset, Tensor out);

    /** Adds to {@code x[r]} the row of {@code table} for each of {@code ids[r]} that is not negative. */
    void addEmbeddings(Weights table, Tensor ids, Tensor x);

    /** Moves the first {@code by} columns of an int32 tensor to its end, so that a recorded step finds new inputs. */
    void roll(Tensor x, int by);

    /**
     * Masks or forces the stop token in each row of {@code logits}, in place, as the row's {@link StopRule} decides.
     * Forcing, which is also the lot of a row that has stopped, masks every other token.
     *
     * @param rules int32 [rows × {@link StopRule#COLUMNS}]
     */
    void steerStop(Tensor rules, int stopToken, Tensor logits);

    /**
     * {@link StopRule#advance} for each row of {@code rules}, in place, by its code in {@code drawn}, [rows × 1].
     *
     * @param levels int32 [ids × 1]: the ordinal of each id's {@link StopRule.Level}. Ids beyond it are loud.
     */
    void advanceStop(Tensor drawn, int stopToken, Tensor levels, Tensor rules);

    /**
     * {@code x[cells[i]] += amounts[i]}, in place.
     *
     * @param amounts [n × 1]
     * @param cells int32 [n × 2]: a row and a column of {@code x}. No cell may come twice.
     */
    void scatterAdd(Tensor amounts, Tensor cells, Tensor x);

    /**
     * Describes the rows of {@code logits} that {@code rows}, [n × 1], names.
     *
     * @param drawn int32 [logits.rows × 1]: a token for each row of {@code logits}
     * @param tokens int32 [n × (1 + k)]: gets the drawn token, then the k likeliest in order, the lowest id of equals first
     * @param out [n × (1 + k)]: gets the log-softmax of each of those tokens
     */
    void logprobs(Tensor logits, Tensor drawn, Tensor rows, Tensor tokens, Tensor out);

    /** Runs of these operations, which it may do as one. */
    default Fusions fusions() {
        return new Fusions(this);
    }

    /**
     * Records the operations that {@code step} calls, without promising to run them. Running the result does them
     * again on whatever their tensors hold by then. {@code step} must not allocate, read or write.
     */
    Runnable record(Runnable step);

    /** The device's memory that it holds, once every page of its caches is used. */
    long allocatedBytes();

    /** How many times a recorded step has run as one device graph. Any thread may ask. */
    long graphReplays();

    /** How many products and attentions have run on the host's SIMD units. Any thread may ask. */
    default long vectorKernelCalls() {
        return 0;
    }

    @Override
    void close();

    /** A new tensor holding {@code source}. */
    default Tensor constant(HostMatrix source) {
        Tensor tensor = floats(source.rows(), source.cols());
        write(source.toArray(), tensor);
        return tensor;
    }
}
