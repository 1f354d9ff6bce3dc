package dev.antiphon.engine.cuda;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Fusions;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvRows;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Past;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Shapes;
import dev.antiphon.engine.Taps;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.TopK;
import dev.antiphon.engine.Weights;
import dev.antiphon.engine.cuda.CudaStream.Grid;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Checks each operation's arguments and queues its kernels on one stream. */
final class CudaBackend implements Backend {
    private final CudaStream stream;
    private final Transfers transfers;
    private final Products products;
    private final Attention attention;
    private final Signals signals;

    CudaBackend(CudaStream stream, CublasLt cublasLt, int multiprocessors) {
        this.stream = stream;
        signals = new Signals(stream);
        transfers = new Transfers(stream);
        products = new Products(stream, cublasLt, multiprocessors);
        attention = new Attention(stream, multiprocessors);
    }

    @Override
    public Tensor floats(int rows, int cols) {
        return zeros(Tensor.Type.FLOAT, rows, cols);
    }

    @Override
    public Tensor ints(int rows, int cols) {
        return zeros(Tensor.Type.INT, rows, cols);
    }

    private Tensor zeros(Tensor.Type type, int rows, int cols) {
        return new Tensor(type, stream.allocate((long) rows * cols * Tensor.ELEMENT_BYTES), rows, cols, cols);
    }

    /** Complete on return, so that other back ends may read it. */
    @Override
    public Tensor constant(HostMatrix source) {
        Tensor tensor = Backend.super.constant(source);
        stream.await();
        return tensor;
    }

    @Override
    public Weights weights(HostMatrix source, Precision precision) {
        return products.pack(source, transfers);
    }

    @Override
    public KvCache kvCache(int pages, int heads, int headSize, KvType type) {
        return attention.cache(pages, heads, headSize, type);
    }

    @Override
    public KvType widestKvType() {
        return KvType.BFLOAT16;
    }

    @Override
    public void write(float[] from, Tensor to) {
        Shapes.transfer(to, Tensor.Type.FLOAT, from.length);
        transfers.write(MemorySegment.ofArray(from), to);
    }

    @Override
    public void write(int[] from, Tensor to) {
        Shapes.transfer(to, Tensor.Type.INT, from.length);
        transfers.write(MemorySegment.ofArray(from), to);
    }

    @Override
    public void read(Tensor from, float[] to) {
        Shapes.transfer(from, Tensor.Type.FLOAT, to.length);
        transfers.read(from, MemorySegment.ofArray(to));
    }

    @Override
    public void read(Tensor from, int[] to) {
        Shapes.transfer(from, Tensor.Type.INT, to.length);
        transfers.read(from, MemorySegment.ofArray(to));
    }

    @Override
    public void embed(Weights table, Tensor ids, Tensor out) {
        Shapes.embed(table, ids, out);
        stream.launch(Kernel.EMBED, out.size(), ((CudaWeights) table).matrix(), ids, out);
    }

    @Override
    public void gather(Tensor x, Tensor indices, Tensor out) {
        Shapes.gather(x, indices, out);
        stream.launch(Kernel.GATHER, out.size(), x, indices, out);
    }

    @Override
    public void convolve(Tensor x, Weights weights, Taps taps, Epilogue epilogue, Tensor out) {
        Shapes.convolve(x, weights, taps, epilogue, out);
        products.convolve(x, ((CudaWeights) weights).matrix(), taps, epilogue, out);
    }

    @Override
    public void rmsNorm(Tensor x, Tensor gain, float epsilon, Tensor out) {
        Shapes.norm(x, out, gain);
        stream.launch(Kernel.RMS_NORM, Grid.of(x.rows()), x, gain, epsilon, out);
    }

    @Override
    public void layerNorm(Tensor x, Tensor gain, Tensor bias, float epsilon, Tensor out) {
        Shapes.norm(x, out, gain, bias);
        stream.launch(Kernel.LAYER_NORM, Grid.of(x.rows()), x, gain, bias, epsilon, out);
    }

    @Override
    public void add(Tensor a, Tensor b, Tensor out) {
        Shapes.elementwise(a, out);
        Shapes.elementwise(b, out);
        stream.launch(Kernel.ADD, out.size(), a, b, out);
    }

    @Override
    public void leakyRelu(Tensor x, float slope, float scale, Tensor out) {
        Shapes.elementwise(x, out);
        stream.launch(Kernel.LEAKY_RELU, out.size(), x, slope, scale, out);
    }

    @Override
    public void snake(Tensor x, Tensor frequencies, Tensor gains, Tensor out) {
        Shapes.norm(x, out, frequencies, gains);
        stream.launch(Kernel.SNAKE, out.size(), x, frequencies, gains, out);
    }

    @Override
    public void unfold(Tensor x, Past past, int dilation, Tensor out) {
        Shapes.unfold(x, past, dilation, out);
        signals.unfold(x, past, dilation, out);
    }

    @Override
    public void convolveDepthwise(Tensor x, Past past, Tensor weights, Tensor bias, Tensor out) {
        Shapes.convolveDepthwise(x, past, weights, bias, out);
        signals.convolveDepthwise(x, past, weights, bias, out);
    }

    @Override
    public void attendWindow(Tensor queries, Tensor keysAndValues, Past past, Tensor angles, Tensor out) {
        Shapes.attendWindow(queries, keysAndValues, past, angles, out);
        signals.attendWindow(queries, keysAndValues, past, angles, out);
    }

    @Override
    public void attendRelative(Tensor heads, Tensor nearby, Tensor out) {
        Shapes.attendRelative(heads, nearby, out);
        attention.attendRelative(heads, nearby, out);
    }

    @Override
    public void swiGlu(Tensor gateAndUp, Tensor out) {
        Shapes.gated(gateAndUp, out);
        stream.launch(Kernel.SWI_GLU, out.size(), gateAndUp, out);
    }

    @Override
    public void gatedTanh(Tensor valueAndGate, Tensor out) {
        Shapes.gated(valueAndGate, out);
        stream.launch(Kernel.GATED_TANH, out.size(), valueAndGate, out);
    }

    @Override
    public void rotate(Tensor heads, Tensor angles, Tensor positions) {
        Shapes.rotate(heads, angles, positions);
        stream.launch(Kernel.ROTATE, heads.size() / 2, heads, angles, positions);
    }

    @Override
    public void store(Tensor keys, Tensor values, KvRows rows, KvCache cache) {
        Shapes.store(keys, values, rows, cache);
        stream.launch(Kernel.STORE, 2L * keys.rows() * cache.heads() * Kernel.WARP, keys, values, rows, cache);
    }

    @Override
    public void copyPage(KvCache cache, int from, int to) {
        Shapes.copyPage(cache, from, to);
        attention.copyPage((CudaKvCache) cache, from, to);
    }

    @Override
    public void attend(Tensor queries, KvRows rows, KvCache cache, Tensor out) {
        Shapes.attend(queries, rows, cache, out);
        Shapes.require(rows.counts() == null, "a GPU counts every position once");
        attention.attend(queries, rows, (CudaKvCache) cache, out);
    }

    @Override
    public void sample(Tensor logits, Tensor settings, Tensor keys, Tensor out) {
        Shapes.sample(logits, settings, keys, out);
        stream.launch(Kernel.SAMPLE, Grid.of(logits.rows()), logits, settings, keys, out);
    }

    @Override
    public void drawCode(Tensor logits, TopK rule, Tensor keys, @Nullable Tensor seen, int offset, Tensor out) {
        Shapes.drawCode(logits, keys, seen, out);
        Tensor bits = seen == null ? new Tensor(Tensor.Type.INT, 0, 0, 1, 1) : seen;
        Object[] values = {logits, rule.k(), rule.temperature(), rule.penalty(), keys, bits, offset, out};
        stream.launch(Kernel.DRAW_CODE, Grid.of(logits.rows()), values);
    }

    @Override
    public void addEmbeddings(Weights table, Tensor ids, Tensor x) {
        Shapes.addEmbeddings(table, ids, x);
        stream.launch(Kernel.ADD_EMBEDDINGS, x.size(), ((CudaWeights) table).matrix(), ids, x);
    }

    @Override
    public void roll(Tensor x, int by) {
        Shapes.roll(x, by);
        stream.launch(Kernel.ROLL, Grid.of(x.rows()), x, by);
    }

    @Override
    public void steerStop(Tensor rules, int stopToken, Tensor logits) {
        Shapes.steerStop(rules, stopToken, logits);
        stream.launch(Kernel.STEER_STOP, Grid.of(logits.rows()), rules, stopToken, logits);
    }

    @Override
    public void advanceStop(Tensor drawn, int stopToken, Tensor levels, Tensor rules) {
        Shapes.advanceStop(drawn, levels, rules);
        stream.launch(Kernel.ADVANCE_STOP, drawn.size(), drawn, stopToken, levels, rules);
    }

    @Override
    public void scatterAdd(Tensor amounts, Tensor cells, Tensor x) {
        Shapes.scatterAdd(amounts, cells, x);
        stream.launch(Kernel.SCATTER_ADD, amounts.size(), amounts, cells, x);
    }

    @Override
    public void logprobs(Tensor logits, Tensor drawn, Tensor rows, Tensor tokens, Tensor out) {
        Shapes.logprobs(logits, drawn, rows, tokens, out);
        stream.launch(Kernel.LOGPROBS, Grid.of(rows.rows()), logits, drawn, rows, tokens, out);
    }

    @Override
    public Fusions fusions() {
        return new CudaFusions(this, stream, products);
    }

    @Override
    public Runnable record(Runnable step) {
        return stream.capture(step);
    }

    @Override
    public long allocatedBytes() {
        return stream.allocatedBytes();
    }

    @Override
    public long graphReplays() {
        return stream.replays();
    }

    @Override
    public void close() {
        stream.close();
    }
}
