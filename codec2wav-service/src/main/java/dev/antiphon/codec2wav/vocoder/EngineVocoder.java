package dev.antiphon.codec2wav.vocoder;

import dev.antiphon.codec2wav.vocoder.HifiGan.Block;
import dev.antiphon.codec2wav.vocoder.HifiGan.Layer;
import dev.antiphon.codec2wav.vocoder.HifiGan.Stage;
import dev.antiphon.codec2wav.vocoder.HifiGan.Unit;
import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Weights;
import dev.antiphon.models.onnx.OnnxGraph;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** HiFi-GAN on the engine, in a fixed workspace. Each layer computes only the rows that the wanted samples depend on. */
public final class EngineVocoder implements Vocoder {
    /** Turns a speaker's embedding, [1 × width], into {@code bias}, the first layer's for that speaker. */
    private record Conditioning(Weights weights, Epilogue plusBiases, Tensor speaker, Tensor bias) {}

    private final HifiGan model;
    private final Backend backend;
    private final Map<Layer, Convolution> convolutions = new HashMap<>();
    private final @Nullable Conditioning conditioning;

    // Work buffers, each as large as the largest activation.
    private final Tensor upsampled;
    private final Tensor upsampledActive;
    private final Tensor active;
    private final Tensor inner;
    private final Tensor running;
    private final Tensor sum;

    public EngineVocoder(OnnxGraph graph, HifiGan model, Device device) {
        this.model = model;
        backend = device.open();
        convolutions.put(model.first(), Convolution.plain(backend, graph, model.first()));
        convolutions.put(model.last(), Convolution.plain(backend, graph, model.last()));
        for (Stage stage : model.stages()) {
            convolutions.put(stage.up(), Convolution.transposed(backend, graph, stage.up()));
            stage.blocks().stream()
                    .flatMap(block -> block.units().stream())
                    .flatMap(unit -> unit.layers().stream())
                    .forEach(layer -> convolutions.put(layer, Convolution.plain(backend, graph, layer)));
        }
        conditioning = model.speakerWidth() == 0 ? null : conditioning(graph);
        int size = largestActivation();
        upsampled = backend.floats(1, size);
        upsampledActive = backend.floats(1, size);
        active = backend.floats(1, size);
        inner = backend.floats(1, size);
        running = backend.floats(1, size);
        sum = backend.floats(1, size);
    }

    @Override
    public float[] decode(PhraseFrames phrase, Range frames) {
        List<Range> ranges = model.ranges(frames, phrase.count());
        Signal x = begin(phrase, ranges.get(0), ranges.get(1));
        int steps = phrase.count();
        // A stage leaves the sum of its blocks, and the activation after it makes that the mean.
        float scale = 1;
        for (int i = 0; i < model.stages().size(); i++) {
            Stage stage = model.stages().get(i);
            steps *= stage.up().stride();
            x = stage(stage, activate(x, stage.up(), scale, active), ranges.get(i + 2), steps);
            scale = 1f / stage.blocks().size();
        }
        Convolution last = convolution(model.last());
        Signal out = Signal.in(inner, frames.times(model.samplesPerFrame()), 1);
        last.apply(
                backend, activate(x, model.last(), scale, active), last.biased().then(Epilogue.Activation.TANH), out);
        float[] samples = new float[out.range().length()];
        backend.read(out.rows(), samples);
        return samples;
    }

    private Signal begin(PhraseFrames phrase, Range read, Range made) {
        Convolution first = convolution(model.first());
        Signal latents = Signal.in(active, read, latentChannels());
        backend.write(phrase.copy(read), latents.rows());
        Epilogue biased = first.biased();
        if (conditioning != null) {
            backend.write(phrase.speaker(), conditioning.speaker);
            backend.linear(conditioning.speaker, conditioning.weights, conditioning.plusBiases, conditioning.bias);
            biased = Epilogue.biased(conditioning.bias);
        }
        Signal out = Signal.in(sum, made, first.weights().outputs());
        first.apply(backend, latents, biased, out);
        return out;
    }

    private Signal stage(Stage stage, Signal input, Range wanted, int steps) {
        Signal x = upsample(stage, input, stage.upsampled(wanted, steps));
        Signal xActive = activate(
                x, stage.blocks().getFirst().units().getFirst().layers().getFirst(), 1, upsampledActive);
        Signal total = Signal.in(sum, wanted, stage.channels());
        block(stage.blocks().getFirst(), x, xActive, total, steps);
        for (Block block : stage.blocks().subList(1, stage.blocks().size())) {
            Signal work = Signal.in(running, x.range(), stage.channels()).part(wanted);
            block(block, x, xActive, work, steps);
            backend.add(total.rows(), work.rows(), total.rows());
        }
        return total;
    }

    private Signal upsample(Stage stage, Signal input, Range wanted) {
        Layer layer = stage.up();
        Convolution up = convolution(layer);
        Signal groups = Signal.in(upsampled, layer.groups(wanted), layer.stride() * stage.channels());
        up.apply(backend, input, up.biased(), groups);
        Tensor rows = upsampled.reshape(groups.range().length() * layer.stride(), stage.channels());
        return new Signal(rows, groups.start() * layer.stride() - layer.padding()).part(wanted);
    }

    /** Units add to {@link #running} in place, each over fewer rows than the one before. The last fills {@code out}. */
    private void block(Block block, Signal x, Signal xActive, Signal out, int steps) {
        int channels = x.rows().cols();
        Signal work = Signal.in(running, x.range(), channels);
        Signal residual = x;
        int reach = block.reach();
        for (int i = 0; i < block.units().size(); i++) {
            Unit unit = block.units().get(i);
            Signal input = i == 0 ? xActive : activate(residual, unit.layers().getFirst(), 1, active);
            if (unit.layers().size() == 2) {
                Convolution dilated = convolution(unit.layers().getFirst());
                Signal between = Signal.in(
                        inner, out.range().widened(reach - dilated.taps().padding(), steps), channels);
                dilated.apply(backend, input, dilated.biased(), between);
                input = activate(between, unit.layers().getLast(), 1, inner);
            }
            reach -= unit.reach();
            Signal result =
                    i == block.units().size() - 1 ? out : work.part(out.range().widened(reach, steps));
            Convolution closing = convolution(unit.layers().getLast());
            closing.apply(
                    backend,
                    input,
                    closing.biased().plus(residual.part(result.range()).rows()),
                    result);
            residual = result;
        }
    }

    /** Applies the leaky ReLU that comes before {@code layer}. */
    private Signal activate(Signal x, Layer layer, float scale, Tensor buffer) {
        Signal out = Signal.in(buffer, x.range(), x.rows().cols());
        backend.leakyRelu(x.rows(), layer.slope(), scale, out.rows());
        return out;
    }

    private Conditioning conditioning(OnnxGraph graph) {
        Weights weights = backend.weights(graph.matrix("dec.cond.weight"), Precision.FLOAT);
        Tensor firstBias =
                Objects.requireNonNull(convolution(model.first()).biased().bias());
        return new Conditioning(
                weights,
                Epilogue.biased(backend.constant(graph.matrix("dec.cond.bias"))).plus(firstBias),
                backend.floats(1, weights.inputs()),
                backend.floats(1, weights.outputs()));
    }

    /** In floats, for the longest chunk with context on both sides. */
    private int largestActivation() {
        int middle = 1 << 10;
        int steps = 2 * middle;
        List<Range> ranges = model.ranges(new Range(middle, middle + MOST_FRAMES), steps);
        int size = ranges.getFirst().length()
                * Math.max(
                        latentChannels(), convolution(model.first()).weights().outputs());
        for (int i = 0; i < model.stages().size(); i++) {
            Stage stage = model.stages().get(i);
            steps *= stage.up().stride();
            Range groups = stage.up().groups(stage.upsampled(ranges.get(i + 2), steps));
            size = Math.max(size, groups.length() * stage.up().stride() * stage.channels());
        }
        return size;
    }

    private int latentChannels() {
        return convolution(model.first()).weights().inputs() / model.first().kernel();
    }

    private Convolution convolution(Layer layer) {
        return Objects.requireNonNull(convolutions.get(layer));
    }

    @Override
    public long vectorKernelCalls() {
        return backend.vectorKernelCalls();
    }

    @Override
    public void close() {
        backend.close();
    }
}
