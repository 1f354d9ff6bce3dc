package dev.antiphon.codec2wav.qwen;

import dev.antiphon.codec2wav.qwen.QwenCodec.Chunk;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.Urgency;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * {@code QwenCodecBenchmark SPEECH_TOKENIZER_FOLDER [auto|cpu|cuda] [ROUNDS]} times a chunk for each of some streams,
 * from ids on the host to samples on the host. If the folder has the {@code reference} that {@code qwen_codec.py} saves,
 * the waveform is compared with it too.
 */
public final class QwenCodecBenchmark {
    private static final int MOST_STREAMS = 16;

    private QwenCodecBenchmark() {}

    public static void main(String[] args) {
        Path folder = Path.of(args[0]);
        int rounds = args.length > 2 ? Integer.parseInt(args[2]) : 21;
        try (Device device = Devices.open(args.length > 1 ? args[1] : "auto");
                ComputePool pool = new ComputePool(Runtime.getRuntime().availableProcessors());
                QwenCodec codec = QwenCodec.load(Reference.open(folder), device, MOST_STREAMS)) {
            System.out.println(device.description() + ", " + codec.contextFrames() + " frames of context");
            pool.run(Urgency.NORMAL, () -> false, () -> {
                if (Files.isDirectory(folder.resolve("reference"))) {
                    compare(codec, Reference.read(folder.resolve("reference")));
                }
                for (int streams : new int[] {1, MOST_STREAMS}) {
                    for (int frames : new int[] {1, 8}) {
                        time(codec, streams, frames, rounds);
                    }
                }
            });
        }
    }

    private static void compare(QwenCodec codec, Reference reference) {
        for (int frames : new int[] {1, codec.mostFrames()}) {
            float[] samples = reference.decode(codec, () -> frames);
            double largest = IntStream.range(0, samples.length)
                    .mapToDouble(i -> Math.abs(samples[i] - reference.waveform()[i]))
                    .max()
                    .orElseThrow();
            System.out.printf("in chunks of %d, the largest difference from the reference is %.2g%n", frames, largest);
        }
    }

    private static void time(QwenCodec codec, int streams, int frames, int rounds) {
        CodecConfig config = codec.config();
        int[] ids = new Random(1)
                .ints((long) frames * config.codebooks(), 0, config.codebookSize())
                .toArray();
        int perPass = codec.mostFrames() / frames;
        double[] millis = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            List<Chunk> chunks = new ArrayList<>();
            for (int slot = 0; slot < streams; slot++) {
                // Far enough into a stream that its window is full.
                chunks.add(new Chunk(slot, codec.contextFrames() + round * frames, ids));
            }
            long start = System.nanoTime();
            for (int first = 0; first < streams; first += perPass) {
                codec.decode(chunks.subList(first, Math.min(streams, first + perPass)));
            }
            millis[round] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        double audioMs = 1000.0 * streams * frames * config.frameSamples() / config.sampleRate();
        System.out.printf(
                "%2d streams of %d frames: median %.2f ms, %.1f times real time%n",
                streams, frames, millis[rounds / 2], audioMs / millis[rounds / 2]);
    }
}
