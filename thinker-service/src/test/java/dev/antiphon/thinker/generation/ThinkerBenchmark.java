package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Urgency;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.thinker.ThinkerApplication;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import tools.jackson.databind.json.JsonMapper;

/** Prints the thinker's tokens a second on random prompts, with scheduling and greedy sampling included. */
final class ThinkerBenchmark {
    private static final int WARM_UPS = 5;
    private static final int RUNS = 5;
    private static final int PROMPT = 32;
    private static final int STEPS = 64;

    /** Enough for the largest batch's prompts. */
    private static final int PROMPT_STEPS = 3;

    private final Random random = new Random(0);
    private final ComputePool pool;
    private final Capacity capacity;
    private final ModelRunner runner;

    private ThinkerBenchmark(ModelFiles files, Device device, ComputePool pool) {
        this.pool = pool;
        LlamaConfig config = LlamaConfig.read(files);
        capacity = Capacity.plan(config, device.isAccelerator(), null);
        Backend backend = device.open();
        try (Checkpoint checkpoint = Checkpoint.open(files)) {
            var model = new Llama(
                    backend, config, LlamaWeights.load(checkpoint, config, backend, Precision.INT8), capacity);
            runner = new ModelRunner(backend, model, capacity, device.isAccelerator());
        }
    }

    /** Takes the device and the model, both optional. */
    public static void main(String[] args) {
        ModelFiles files =
                ModelStore.fromEnvironment().open(args.length > 1 ? args[1] : ThinkerApplication.DEFAULT_MODEL);
        try (Device device = Devices.open(args.length > 0 ? args[0] : "cpu");
                var pool = new ComputePool(Runtime.getRuntime().availableProcessors())) {
            var benchmark = new ThinkerBenchmark(files, device, pool);
            Map<String, Long> rates = new LinkedHashMap<>();
            rates.put("prefill_32", median(() -> benchmark.prefillRate(32)));
            rates.put("prefill_256", median(() -> benchmark.prefillRate(256)));
            rates.put("decode_1", median(() -> benchmark.decodeRate(1, 0)));
            rates.put("decode_8_total", median(() -> benchmark.decodeRate(8, 0)));
            rates.put("decode_8_total_one_with_penalties_and_logprobs", median(() -> benchmark.decodeRate(8, 1)));
            System.out.println(JsonMapper.shared()
                    .writeValueAsString(Map.of("device", device.description(), "tokens_per_s", rates)));
        }
    }

    private double prefillRate(int tokens) {
        return tokens / seconds(scheduler(1, tokens, 0), Math.ceilDiv(tokens, capacity.stepTokens()));
    }

    private double decodeRate(int sequences, int withExtras) {
        Scheduler scheduler = scheduler(sequences, PROMPT, withExtras);
        seconds(scheduler, PROMPT_STEPS);
        return sequences * STEPS / seconds(scheduler, STEPS);
    }

    private Scheduler scheduler(int sequences, int promptTokens, int withExtras) {
        var scheduler = new Scheduler(capacity, Set.of());
        for (int i = 0; i < sequences; i++) {
            int[] prompt = random.ints(promptTokens, 100, 40_000).toArray();
            Penalties penalties = i < withExtras ? new Penalties(1, 1, Map.of()) : Penalties.NONE;
            int logprobs = i < withExtras ? 1 + LogprobPass.MOST_ALTERNATIVES : 0;
            scheduler.add(new Sequence(
                    prompt, new Sequence.Settings(0, 1, 0, PROMPT_STEPS + STEPS, false, penalties, logprobs)));
        }
        return scheduler;
    }

    private double seconds(Scheduler scheduler, int steps) {
        long began = System.nanoTime();
        for (int i = 0; i < steps; i++) {
            List<Piece> step = scheduler.schedule();
            scheduler.complete(step, pool.call(Urgency.NORMAL, () -> false, () -> runner.run(step)));
        }
        return (System.nanoTime() - began) / 1e9;
    }

    private static long median(DoubleSupplier rate) {
        return Math.round(
                DoubleStream.generate(rate).skip(WARM_UPS).limit(RUNS).sorted().toArray()[RUNS / 2]);
    }
}
