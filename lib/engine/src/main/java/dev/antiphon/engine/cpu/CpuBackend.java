package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.ALL;
import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.LANES;
import static dev.antiphon.engine.cpu.Memory.get;
import static dev.antiphon.engine.cpu.Memory.getInt;
import static dev.antiphon.engine.cpu.Memory.setInt;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Epilogue;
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
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Runs each operation at once, spread over the compute pool when it is called from a job. */
final class CpuBackend implements Backend {
    /** Row-wise work is shared out in pieces of about this many elements. */
    private static final int CHUNK_ELEMENTS = 1 << 14;

    private final Allocations memory = new Allocations();
    private final long staging = memory.sparse(Int8Rows.STAGING_BYTES);
    private final AtomicLong kernelCalls = new AtomicLong();
    private final boolean vectorised;

    /** @param vectorised whether the JVM compiled the kernels to SIMD instructions, rather than emulating them */
    CpuBackend(boolean vectorised) {
        this.vectorised = vectorised;
    }

    @Override
    public Tensor floats(int rows, int cols) {
        return new Tensor(Tensor.Type.FLOAT, memory.dense(FLOAT_BYTES * rows * cols), rows, cols, cols);
    }

    @Override
    public Tensor ints(int rows, int cols) {
        return new Tensor(Tensor.Type.INT, memory.dense(FLOAT_BYTES * rows * cols), rows, cols, cols);
    }

    @Override
    public Weights weights(HostMatrix source, Precision precision) {
        return Int8Panels.suits(source.cols(), precision)
                ? Int8Panels.pack(source, memory)
                : FloatPanels.pack(source, memory);
    }

    @Override
    public KvCache kvCache(int pages, int heads, int headSize, KvType type) {
        Shapes.require(CpuMemory.KV_TYPES.contains(type), "the CPU has no KV cache of " + type.label());
        return PanelCache.allocate(pages, heads, headSize, type, memory);
    }

    @Override
    public void write(float[] from, Tensor to) {
        Shapes.transfer(to, Tensor.Type.FLOAT, from.length);
        for (int r = 0; r < to.rows(); r++) {
            MemorySegment.copy(from, r * to.cols(), ALL, JAVA_FLOAT, to.rowAddress(r), to.cols());
        }
    }

    @Override
    public void write(int[] from, Tensor to) {
        Shapes.transfer(to, Tensor.Type.INT, from.length);
        for (int r = 0; r < to.rows(); r++) {
            MemorySegment.copy(from, r * to.cols(), ALL, JAVA_INT, to.rowAddress(r), to.cols());
        }
    }

    @Override
    public void read(Tensor from, float[] to) {
        Shapes.transfer(from, Tensor.Type.FLOAT, to.length);
        for (int r = 0; r < from.rows(); r++) {
            MemorySegment.copy(ALL, JAVA_FLOAT, from.rowAddress(r), to, r * from.cols(), from.cols());
        }
    }

    @Override
    public void read(Tensor from, int[] to) {
        Shapes.transfer(from, Tensor.Type.INT, to.length);
        for (int r = 0; r < from.rows(); r++) {
            MemorySegment.copy(ALL, JAVA_INT, from.rowAddress(r), to, r * from.cols(), from.cols());
        }
    }

    @Override
    public void embed(Weights table, Tensor ids, Tensor out) {
        Shapes.embed(table, ids, out);
        forRows(out, r -> ((Panels) table).copyRow(index(ids, r, table.outputs()), out.rowAddress(r)));
    }

    @Override
    public void gather(Tensor x, Tensor indices, Tensor out) {
        Shapes.gather(x, indices, out);
        forRows(out, r -> Memory.copy(x.rowAddress(index(indices, r, x.rows())), out.rowAddress(r), out.cols()));
    }

    @Override
    public void convolve(Tensor x, Weights weights, Taps taps, Epilogue epilogue, Tensor out) {
        Shapes.convolve(x, weights, taps, epilogue, out);
        new Product(x, (Panels) weights, taps, epilogue, out).run(staging);
        kernelCalls.incrementAndGet();
    }

    @Override
    public void rmsNorm(Tensor x, Tensor gain, float epsilon, Tensor out) {
        Shapes.norm(x, out, gain);
        forRows(out, r -> normalise(x.rowAddress(r), 0, gain, epsilon, out.rowAddress(r)));
    }

    @Override
    public void layerNorm(Tensor x, Tensor gain, Tensor bias, float epsilon, Tensor out) {
        Shapes.norm(x, out, gain, bias);
        forRows(out, r -> {
            long to = out.rowAddress(r);
            normalise(x.rowAddress(r), Rows.sum(x.rowAddress(r), x.cols()) / x.cols(), gain, epsilon, to);
            Rows.add(to, bias.address(), to, x.cols());
        });
    }

    @Override
    public void add(Tensor a, Tensor b, Tensor out) {
        Shapes.elementwise(a, out);
        Shapes.elementwise(b, out);
        forRows(out, r -> Rows.add(a.rowAddress(r), b.rowAddress(r), out.rowAddress(r), out.cols()));
    }

    @Override
    public void leakyRelu(Tensor x, float slope, float scale, Tensor out) {
        Shapes.elementwise(x, out);
        forRows(out, r -> Rows.leakyRelu(x.rowAddress(r), slope, scale, out.rowAddress(r), out.cols()));
    }

    @Override
    public void snake(Tensor x, Tensor frequencies, Tensor gains, Tensor out) {
        Shapes.norm(x, out, frequencies, gains);
        forRows(
                out,
                r -> Snake.apply(x.rowAddress(r), frequencies.address(), gains.address(), out.rowAddress(r), x.cols()));
    }

    @Override
    public void unfold(Tensor x, Past past, int dilation, Tensor out) {
        Shapes.unfold(x, past, dilation, out);
        StreamRows rows = new StreamRows(x, past);
        forRows(out, r -> rows.unfold(r, dilation, out.rowAddress(r)));
        rows.keepLatest();
    }

    @Override
    public void convolveDepthwise(Tensor x, Past past, Tensor weights, Tensor bias, Tensor out) {
        Shapes.convolveDepthwise(x, past, weights, bias, out);
        StreamRows rows = new StreamRows(x, past);
        forRows(out, r -> rows.convolveDepthwise(r, weights, bias, out.rowAddress(r)));
        rows.keepLatest();
    }

    @Override
    public void attendWindow(Tensor queries, Tensor keysAndValues, Past past, Tensor angles, Tensor out) {
        Shapes.attendWindow(queries, keysAndValues, past, angles, out);
        StreamRows rows = new StreamRows(keysAndValues, past);
        ComputePool.parallelFor(out.rows(), r -> rows.attend(r, queries, angles, out.rowAddress(r)));
        rows.keepLatest();
    }

    @Override
    public void attendRelative(Tensor heads, Tensor nearby, Tensor out) {
        Shapes.attendRelative(heads, nearby, out);
        new RelativeAttention(heads, nearby, out).run();
    }

    @Override
    public void swiGlu(Tensor gateAndUp, Tensor out) {
        Shapes.gated(gateAndUp, out);
        int n = out.cols();
        forRows(out, r -> {
            long gate = gateAndUp.rowAddress(r);
            Activations.swiGlu(
                    gate, gate + n * FLOAT_BYTES, out.rowAddress(r), n, Scratch.of((n + LANES) * FLOAT_BYTES));
        });
    }

    @Override
    public void gatedTanh(Tensor valueAndGate, Tensor out) {
        Shapes.gated(valueAndGate, out);
        int n = out.cols();
        forRows(out, r -> {
            long value = valueAndGate.rowAddress(r);
            Activations.gatedTanh(
                    value, value + n * FLOAT_BYTES, out.rowAddress(r), n, Scratch.of(2L * (n + LANES) * FLOAT_BYTES));
        });
    }

    @Override
    public void rotate(Tensor heads, Tensor angles, Tensor positions) {
        Shapes.rotate(heads, angles, positions);
        forRows(heads, r -> {
            long rowAngles = angles.rowAddress(index(positions, r, angles.rows()));
            for (int first = 0; first < heads.cols(); first += angles.cols()) {
                Rows.rotate(heads.rowAddress(r) + first * FLOAT_BYTES, rowAngles, angles.cols() / 2);
            }
        });
    }

    @Override
    public void store(Tensor keys, Tensor values, KvRows rows, KvCache cache) {
        Shapes.store(keys, values, rows, cache);
        PanelCache panels = (PanelCache) cache;
        forRows(keys, r -> {
            int sequence = getInt(rows.sequences().rowAddress(r));
            if (sequence != KvRows.PADDING) {
                int slot = Attention.slot(rows, panels, sequence, index(rows.positions(), r, Integer.MAX_VALUE));
                panels.put(slot, keys.rowAddress(r), values.rowAddress(r));
            }
        });
    }

    @Override
    public void copyPage(KvCache cache, int from, int to) {
        Shapes.copyPage(cache, from, to);
        ((PanelCache) cache).copyPage(from, to);
    }

    @Override
    public void attend(Tensor queries, KvRows rows, KvCache cache, Tensor out) {
        Shapes.attend(queries, rows, cache, out);
        new Attention(queries, rows, (PanelCache) cache, out).run();
        kernelCalls.incrementAndGet();
    }

    @Override
    public void sample(Tensor logits, Tensor settings, Tensor keys, Tensor out) {
        Shapes.sample(logits, settings, keys, out);
        forRows(logits, r -> {
            float temperature = get(settings.rowAddress(r));
            float topP = get(settings.rowAddress(r) + FLOAT_BYTES);
            var sampler =
                    new Sampler(logits.rowAddress(r), logits.cols(), temperature, topP, getInt(keys.rowAddress(r)));
            setInt(out.rowAddress(r), sampler.draw());
        });
    }

    @Override
    public void drawCode(Tensor logits, TopK rule, Tensor keys, @Nullable Tensor seen, int offset, Tensor out) {
        Shapes.drawCode(logits, keys, seen, out);
        forRows(logits, r -> {
            int id = Codes.draw(logits, r, rule, getInt(keys.rowAddress(r)), seen);
            setInt(out.rowAddress(r), offset + id);
        });
    }

    @Override
    public void addEmbeddings(Weights table, Tensor ids, Tensor x) {
        Shapes.addEmbeddings(table, ids, x);
        forRows(x, r -> Codes.addEmbeddings((Panels) table, ids, r, x));
    }

    @Override
    public void roll(Tensor x, int by) {
        Shapes.roll(x, by);
        forRows(x, r -> Codes.roll(x.rowAddress(r), x.cols(), by));
    }

    @Override
    public void steerStop(Tensor rules, int stopToken, Tensor logits) {
        Shapes.steerStop(rules, stopToken, logits);
        Stopping.steer(rules, stopToken, logits);
    }

    @Override
    public void advanceStop(Tensor drawn, int stopToken, Tensor levels, Tensor rules) {
        Shapes.advanceStop(drawn, levels, rules);
        Stopping.advance(drawn, stopToken, levels, rules);
    }

    @Override
    public void scatterAdd(Tensor amounts, Tensor cells, Tensor x) {
        Shapes.scatterAdd(amounts, cells, x);
        Tensor columns = cells.colRange(1, 1);
        for (int i = 0; i < cells.rows(); i++) {
            long cell = x.rowAddress(index(cells, i, x.rows())) + index(columns, i, x.cols()) * FLOAT_BYTES;
            Memory.set(cell, get(cell) + get(amounts.rowAddress(i)));
        }
    }

    @Override
    public void logprobs(Tensor logits, Tensor drawn, Tensor rows, Tensor tokens, Tensor out) {
        Shapes.logprobs(logits, drawn, rows, tokens, out);
        ComputePool.parallelFor(rows.rows(), i -> {
            int row = index(rows, i, logits.rows());
            new Ranking(logits.rowAddress(row), logits.cols())
                    .write(index(drawn, row, logits.cols()), out.cols() - 1, tokens.rowAddress(i), out.rowAddress(i));
        });
    }

    @Override
    public Runnable record(Runnable step) {
        return step;
    }

    @Override
    public long allocatedBytes() {
        return memory.bytes();
    }

    @Override
    public long graphReplays() {
        return 0;
    }

    @Override
    public long vectorKernelCalls() {
        return vectorised ? kernelCalls.get() : 0;
    }

    @Override
    public void close() {
        memory.close();
    }

    private static void normalise(long x, float centre, Tensor gain, float epsilon, long to) {
        int n = gain.cols();
        float factor = (float) (1 / Math.sqrt(Rows.sumOfSquares(x, centre, n) / n + epsilon));
        Rows.normalise(x, centre, factor, gain.address(), to, n);
    }

    /** An index that comes from a tensor is checked here, since a bad one would reach any address. */
    private static int index(Tensor indices, int row, int limit) {
        return Objects.checkIndex(getInt(indices.rowAddress(row)), limit);
    }

    private static void forRows(Tensor tensor, IntConsumer body) {
        int rowsPerChunk = Math.ceilDiv(CHUNK_ELEMENTS, tensor.cols());
        ComputePool.parallelFor(Math.ceilDiv(tensor.rows(), rowsPerChunk), chunk -> {
            int end = Math.min(tensor.rows(), (chunk + 1) * rowsPerChunk);
            for (int row = chunk * rowsPerChunk; row < end; row++) {
                body.accept(row);
            }
        });
    }
}
