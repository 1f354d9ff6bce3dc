package dev.antiphon.codec2wav.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Epilogue.Activation;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Tensor;
import java.util.ArrayList;
import java.util.List;

/** The half of the decoder that upsamples a frame's latent to its samples. Nearly all the work is here. */
final class SampleLayers {
    // The architecture fixes these, so no config has them.
    private static final int TAPS = 7;
    private static final List<Integer> DILATIONS = List.of(1, 3, 9);
    private static final int EXPANSION = 4;
    private static final float NORM_EPSILON = 1e-6f;
    private static final double LEAST_SNAKE_DIVISOR = 1e-9;

    /** Takes the signal from the start of {@link #signal}, and leaves the next one there. */
    private interface Step {
        Tensor apply(Tensor frames, Tensor x);
    }

    /** A step makes {@code stride} rows of each, and looks {@code reach} rows of its input back. */
    private record Layer(int stride, int reach, Step step) {}

    private record Snake(Tensor frequencies, Tensor gains) {}

    private final Backend backend;
    private final int latentWidth;
    private final List<Layer> layers = new ArrayList<>();
    private final Tensor signal;
    private final Tensor branch;
    /** Holds a signal's taps side by side. */
    private final Tensor wide;

    SampleLayers(Loader loader, CodecConfig config, int mostFrames) {
        backend = loader.backend();
        latentWidth = config.latentWidth();
        int rows = 1;
        for (int i = 0; i < config.latentStrides().size(); i++) {
            int stride = config.latentStrides().get(i);
            layers.add(convNext(loader, "upsample." + i, latentWidth, stride));
            rows *= stride;
        }
        int channels = config.channels();
        int largest = rows * Math.max(latentWidth, channels);
        var first = CausalConvolution.load(loader, "decoder.0", channels, latentWidth, TAPS, 1);
        layers.add(new Layer(1, TAPS - 1, (frames, x) -> convolveInPlace(first, frames, x)));
        int module = 1;
        for (int stride : config.blockStrides()) {
            String block = "decoder." + module++ + ".block.";
            layers.add(upsampling(loader, block, channels, stride));
            channels /= 2;
            rows *= stride;
            largest = Math.max(largest, rows * channels);
            for (int i = 0; i < DILATIONS.size(); i++) {
                layers.add(residualUnit(loader, block + (2 + i), channels, DILATIONS.get(i)));
            }
        }
        Snake snake = snake(loader, "decoder." + module++, channels);
        var last = CausalConvolution.load(loader, "decoder." + module, 1, channels, TAPS, 1);
        layers.add(new Layer(1, TAPS - 1, (frames, x) -> convolveInPlace(last, frames, activate(snake, x, x))));

        signal = backend.floats(mostFrames, largest);
        branch = backend.floats(mostFrames, largest);
        wide = backend.floats(mostFrames, TAPS * largest);
    }

    /** How many earlier frames' latents a frame's samples depend on. */
    int reach() {
        int rows = 0;
        for (Layer layer : layers.reversed()) {
            rows = Math.ceilDiv(rows, layer.stride) + layer.reach;
        }
        return rows;
    }

    /** At whose start a pass finds its latents, and leaves its samples, not yet clamped. */
    Tensor signal() {
        return signal;
    }

    void run(Tensor frames) {
        Tensor x = signal.reshape(frames.rows(), latentWidth);
        for (Layer layer : layers) {
            x = layer.step.apply(frames, x);
        }
    }

    /** A transposed convolution whose outputs do not overlap, and a ConvNeXt block. */
    private Layer convNext(Loader loader, String name, int width, int stride) {
        Linear up = loader.transposed(name + ".0", width, width, stride, stride);
        String block = name + ".1.";
        float[] byChannel =
                loader.matrix(block + "dwconv.conv.weight", width, 1, TAPS).toArray();
        Tensor taps = backend.constant(
                        HostMatrix.of(1, byChannel.length, byChannel).tapMajor(TAPS))
                .reshape(TAPS, width);
        Tensor bias = loader.vector(block + "dwconv.conv.bias", width);
        Memory memory = loader.memory(TAPS - 1, width);
        Tensor normGain = loader.vector(block + "norm.weight", width);
        Tensor normBias = loader.vector(block + "norm.bias", width);
        Linear expand =
                loader.linear(block + "pwconv1", EXPANSION * width, width).then(Activation.GELU);
        Linear contract = loader.scaledLinear(block + "pwconv2", true, block + "gamma", width, EXPANSION * width);
        return new Layer(stride, Math.ceilDiv(TAPS - 1, stride), (frames, x) -> {
            Tensor upsampled = up.apply(backend, x, branch).reshape(x.rows() * stride, width);
            Tensor mixed = wide.reshape(upsampled.rows(), width);
            Tensor out = signal.reshape(upsampled.rows(), width);
            backend.convolveDepthwise(upsampled, memory.of(frames), taps, bias, mixed);
            backend.layerNorm(mixed, normGain, normBias, NORM_EPSILON, out);
            contract.applyAndAdd(backend, expand.apply(backend, out, wide), upsampled, out);
            return out;
        });
    }

    /** A transposed convolution twice as long as its stride, which is a plain one of two taps. */
    private Layer upsampling(Loader loader, String block, int channels, int stride) {
        Snake snake = snake(loader, block + "0", channels);
        var up = new CausalConvolution(
                loader.transposed(block + "1", channels / 2, channels, 2 * stride, stride),
                loader.memory(1, channels),
                1);
        return new Layer(
                stride,
                1,
                (frames, x) ->
                        convolveInPlace(up, frames, activate(snake, x, x)).reshape(x.rows() * stride, channels / 2));
    }

    private Layer residualUnit(Loader loader, String name, int channels, int dilation) {
        Snake before = snake(loader, name + ".act1", channels);
        var dilated = CausalConvolution.load(loader, name + ".conv1", channels, channels, TAPS, dilation);
        Snake between = snake(loader, name + ".act2", channels);
        Linear pointwise = loader.convolution(name + ".conv2", channels, channels, 1);
        return new Layer(1, dilated.memory().reach(), (frames, x) -> {
            Tensor inner = dilated.apply(backend, frames, activate(before, x, branch), wide, branch);
            pointwise.applyAndAdd(backend, activate(between, inner, inner), x, x);
            return x;
        });
    }

    private Tensor convolveInPlace(CausalConvolution convolution, Tensor frames, Tensor x) {
        return convolution.apply(backend, frames, x, wide, signal);
    }

    private Tensor activate(Snake snake, Tensor x, Tensor buffer) {
        Tensor out = buffer.reshape(x.rows(), x.cols());
        backend.snake(x, snake.frequencies, snake.gains, out);
        return out;
    }

    /** The checkpoint holds logarithms. */
    private static Snake snake(Loader loader, String name, int channels) {
        return new Snake(
                loader.vector(name + ".alpha", channels, Math::exp),
                loader.vector(name + ".beta", channels, beta -> 1 / (Math.exp(beta) + LEAST_SNAKE_DIVISOR)));
    }
}
