package dev.antiphon.talker.qwen;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.Urgency;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Times a sampled frame, with the host's share of each step: {@code TalkerBenchmark FOLDER [DEVICE [FRAMES]]}. The
 * folder needs no codec. {@code scripts/benchmarks/qwen_tts_frame.py} makes one of true size.
 */
final class TalkerBenchmark {
    /** It has more tokens than frames are timed, so that no turn stops, and is short enough for one utterance. */
    private static final String TEXT = "1234567 ".repeat(120);

    private static final int UNTIMED_FRAMES = 15;

    private TalkerBenchmark() {}

    public static void main(String[] args) {
        Path folder = Path.of(args[0]);
        int frames = args.length > 2 ? Integer.parseInt(args[2]) : 200;
        try (Device device = Devices.open(args.length > 1 ? args[1] : "auto");
                var pool = new ComputePool(Runtime.getRuntime().availableProcessors())) {
            System.out.println(device.description());
            pool.run(Urgency.NORMAL, () -> false, () -> {
                measure(device, folder, "replayed", 8, frames, UnaryOperator.identity());
                measure(device, folder, "replayed", 1, frames, UnaryOperator.identity());
                measure(device, folder, "eager", 1, frames, Rig::eager);
            });
        }
    }

    private static void measure(
            Device device, Path folder, String mode, int perRead, int frames, UnaryOperator<Capacity> change) {
        try (Rig rig = new Rig(device, folder, new Rig.Setup(false, 16, perRead, 16 * 1024, null), change)) {
            for (int batch : new int[] {1, 16}) {
                // The first round compiles the host's code.
                time(rig, batch, frames);
                double[] ms = time(rig, batch, frames);
                System.out.printf(
                        "%-8s batch %2d, %d frames a read: first frame with its prompt %.2f ms, then %.3f ms a frame%n",
                        mode, batch, perRead, ms[0], ms[1]);
            }
        }
    }

    private static double[] time(Rig rig, int batch, int frames) {
        List<Rig.Turn> turns = IntStream.range(0, batch)
                .mapToObj(i -> rig.turn(i).saying(TEXT))
                .toList();
        long start = System.nanoTime();
        runUntil(rig, turns, 1);
        long first = System.nanoTime();
        int before = runUntil(rig, turns, UNTIMED_FRAMES);
        long steady = System.nanoTime();
        int after = runUntil(rig, turns, UNTIMED_FRAMES + frames);
        double[] nanos = {(double) first - start, (double) (System.nanoTime() - steady) / (after - before)};
        turns.forEach(turn -> turn.utterance.cancel());
        rig.run();
        return Arrays.stream(nanos).map(value -> value / 1e6).toArray();
    }

    /** Returns how many frames the last turn then has. */
    private static int runUntil(Rig rig, List<Rig.Turn> turns, int frames) {
        while (turns.getLast().frames.size() < frames) {
            if (!rig.step()) {
                throw new IllegalArgumentException("the turns ended before " + frames + " frames; ask for fewer");
            }
        }
        return turns.getLast().frames.size();
    }
}
