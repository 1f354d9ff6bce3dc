package dev.antiphon.codec2wav.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Past;
import dev.antiphon.engine.Shapes;
import dev.antiphon.engine.Tensor;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Decodes the next frames of several streams in one pass. Each stream has a slot, where every layer keeps what it needs
 * of the frames before, so nothing is computed twice. For one thread at a time.
 */
public final class QwenCodec implements AutoCloseable {
    /** The sizes of a pass, in frames. A GPU has graphs for each, and pads a pass up to the next. */
    private static final List<Integer> GPU_PASSES = List.of(1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64);

    /** More would gain the CPU nothing, and keep the next stream waiting. */
    private static final List<Integer> CPU_PASSES = List.of(1, 2, 3, 4, 5, 6, 7, 8);

    /**
     * Consecutive frames of one stream.
     *
     * @param position how many frames the stream has had; 0 starts a new one in the slot
     * @param ids [frames × codebooks]
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Chunk(int slot, int position, int[] ids) {}

    private record Steps(Runnable toLatents, Runnable toSamples) {}

    private final CodecConfig config;
    private final Backend backend;
    private final int slots;
    private final FrameLayers frameLayers;
    private final SampleLayers sampleLayers;
    private final Tensor places;
    private final Tensor entries;
    private final NavigableMap<Integer, Steps> passes = new TreeMap<>();

    private QwenCodec(CodecConfig config, Loader loader, List<Integer> sizes) {
        this.config = config;
        backend = loader.backend();
        slots = loader.slots();
        frameLayers = new FrameLayers(loader, config, sizes.getLast());
        sampleLayers = new SampleLayers(loader, config, sizes.getLast());
        places = backend.ints(sizes.getLast(), Past.COLUMNS);
        entries = backend.ints(sizes.getLast() * config.codebooks(), 1);
        for (int size : sizes) {
            Tensor frames = places.firstRows(size);
            Tensor rows = entries.firstRows(size * config.codebooks());
            passes.put(
                    size,
                    new Steps(
                            backend.record(() -> frameLayers.run(frames, rows, sampleLayers.signal())),
                            backend.record(() -> sampleLayers.run(frames))));
        }
    }

    /** {@code files} is the checkpoint's {@code speech_tokenizer} folder. Its encoder is not read. */
    public static QwenCodec load(ModelFiles files, Device device, int slots) {
        CodecConfig config = CodecConfig.read(files);
        Backend backend = device.open();
        try (Checkpoint checkpoint = Checkpoint.open(files)) {
            return new QwenCodec(
                    config,
                    new Loader(checkpoint, files.name(), backend, slots),
                    device.isAccelerator() ? GPU_PASSES : CPU_PASSES);
        } catch (RuntimeException e) {
            backend.close();
            throw e;
        }
    }

    public CodecConfig config() {
        return config;
    }

    public int slots() {
        return slots;
    }

    /** In one pass, of all its chunks together. */
    public int mostFrames() {
        return passes.lastKey();
    }

    /** In order. The last is {@link #mostFrames}. */
    public List<Integer> passSizes() {
        return List.copyOf(passes.keySet());
    }

    /** How many earlier frames a frame's samples depend on. A stream that is given these first goes on exactly. */
    public int contextFrames() {
        return frameLayers.reach() + decodedContextFrames();
    }

    /** The last so many of the context must be {@linkplain #decode decoded}; the rest need only be {@linkplain #skim skimmed}. */
    public int decodedContextFrames() {
        return sampleLayers.reach();
    }

    /** Returns how many frames the ids are. Throws {@link IllegalArgumentException} with what is wrong with them. */
    public int check(int[] ids) {
        Shapes.require(ids.length % config.codebooks() == 0, "the ids are not whole frames");
        for (int i = 0; i < ids.length; i++) {
            if (Integer.compareUnsigned(ids[i], config.codebookSize()) >= 0) {
                throw new IllegalArgumentException("frame %d has the id %s in codebook %d, whose ids are 0 to %d"
                        .formatted(
                                i / config.codebooks(),
                                Integer.toUnsignedString(ids[i]),
                                i % config.codebooks(),
                                config.codebookSize() - 1));
            }
        }
        return ids.length / config.codebooks();
    }

    /** Returns each chunk's samples. No slot may come twice. */
    public List<float[]> decode(List<Chunk> chunks) {
        int frames = chunks.stream().mapToInt(this::frames).sum();
        Steps steps = prepare(chunks);
        steps.toLatents.run();
        steps.toSamples.run();
        float[] all = new float[frames * config.frameSamples()];
        backend.read(sampleLayers.signal().reshape(1, all.length), all);
        for (int i = 0; i < all.length; i++) {
            all[i] = Math.clamp(all[i], -1f, 1f);
        }
        List<float[]> samples = new ArrayList<>();
        int start = 0;
        for (Chunk chunk : chunks) {
            samples.add(Arrays.copyOfRange(all, start, start += frames(chunk) * config.frameSamples()));
        }
        return samples;
    }

    /** Takes frames into the transformer's state alone, at a small part of the cost, and makes no sound. */
    public void skim(List<Chunk> chunks) {
        prepare(chunks).toLatents.run();
    }

    /** Any thread may ask. */
    public long graphReplays() {
        return backend.graphReplays();
    }

    /** Any thread may ask. */
    public long vectorKernelCalls() {
        return backend.vectorKernelCalls();
    }

    @Override
    public void close() {
        backend.close();
    }

    private int frames(Chunk chunk) {
        return chunk.ids.length / config.codebooks();
    }

    /** A GPU's kernels trust every index, so all are checked here. */
    private Steps prepare(List<Chunk> chunks) {
        int frames = chunks.stream().mapToInt(chunk -> check(chunk.ids)).sum();
        Shapes.require(frames > 0 && frames <= mostFrames(), "a pass takes from 1 to " + mostFrames() + " frames");
        var pass = passes.ceilingEntry(frames);
        int[] placed = new int[pass.getKey() * Past.COLUMNS];
        int[] rows = new int[pass.getKey() * config.codebooks()];
        int first = 0;
        for (Chunk chunk : chunks) {
            Shapes.require(chunk.position >= 0 && chunk.position + frames(chunk) >= 0, "the stream is too long");
            Past.place(placed, first, frames(chunk), Objects.checkIndex(chunk.slot, slots), chunk.position);
            for (int i = 0; i < chunk.ids.length; i++) {
                rows[first * config.codebooks() + i] = i % config.codebooks() * config.codebookSize() + chunk.ids[i];
            }
            first += frames(chunk);
        }
        IntStream.range(frames, pass.getKey()).forEach(frame -> Past.pad(placed, frame));
        backend.write(placed, places.firstRows(pass.getKey()));
        backend.write(rows, entries.firstRows(rows.length));
        return pass.getValue();
    }
}
