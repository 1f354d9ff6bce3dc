package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Urgency;
import dev.antiphon.engine.serving.Piece;
import dev.antiphon.models.Checkpoint;
import dev.antiphon.models.ModelFiles;
import dev.antiphon.models.ModelStore;
import dev.antiphon.thinker.ThinkerApplication;
import java.io.IOException;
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
    private static final int WARM_UPS = 2;
    private static final int RUNS = 5;
    private static final int PROMPT = 32;
    private static final int STEPS = 64;
    private static final int PAGES = 256;

    private final Random random = new Random(0);
    private final ComputePool pool;
    private final Capacity capacity;
    private final ModelRunner runner;

    private ThinkerBenchmark(ModelFiles files, Device device, ComputePool pool) {
        this.pool = pool;
        LlamaConfig config = LlamaConfig.read(files);
        KvType kvType = device.isAccelerator() ? KvType.BFLOAT16 : KvType.FLOAT16;
        capacity = Capacity.of(PAGES, config.maxPositions(), kvType, device.isAccelerator());
        Backend backend = device.open();
        try (Checkpoint checkpoint = Checkpoint.open(files)) {
            var model = new Llama(
                    backend, config, LlamaWeights.load(checkpoint, config, backend, Precision.INT8), capacity);
            runner = new ModelRunner(backend, model, capacity, device.isAccelerator());
        }
    }

    /**
     * Takes, all optional: the device; the model, or {@code random} for random weights in the default one's shape; and
     * {@code decode} to time only one sequence and eight.
     */
    public static void main(String[] args) throws IOException {
        String model = args.length > 1 ? args[1] : ThinkerApplication.DEFAULT_MODEL;
        ModelFiles files = model.equals("random")
                ? RandomModel.write()
                : ModelStore.fromEnvironment().open(model);
        try (Device device = Devices.open(args.length > 0 ? args[0] : "cpu");
                var pool = new ComputePool(Runtime.getRuntime().availableProcessors())) {
            var benchmark = pool.call(Urgency.NORMAL, () -> false, () -> new ThinkerBenchmark(files, device, pool));
            Map<String, DoubleSupplier> cases = new LinkedHashMap<>();
            cases.put("decode_1", () -> benchmark.decodeRate(1, 0));
            cases.put("decode_8_total", () -> benchmark.decodeRate(8, 0));
            if (args.length < 3 || !args[2].equals("decode")) {
                cases.put("decode_4_total", () -> benchmark.decodeRate(4, 0));
                cases.put("decode_8_total_one_with_penalties_and_logprobs", () -> benchmark.decodeRate(8, 1));
                cases.put("prefill_32", () -> benchmark.prefillRate(32));
                cases.put("prefill_256", () -> benchmark.prefillRate(256));
            }
            Map<String, Double> rates = medians(cases);
            double ratio = rates.getOrDefault("decode_8_total", 0.0) / rates.getOrDefault("decode_1", 0.0);
            System.out.println(JsonMapper.shared()
                    .writeValueAsString(Map.of(
                            "device", device.description(), "tokens_per_s", rates, "eight_over_one", rounded(ratio))));
        }
    }

    private double prefillRate(int tokens) {
        TokenScheduler scheduler = scheduler(1, tokens, 0);
        long began = System.nanoTime();
        prefill(scheduler, tokens);
        return tokens / secondsSince(began);
    }

    private double decodeRate(int sequences, int withExtras) {
        TokenScheduler scheduler = scheduler(sequences, PROMPT, withExtras);
        prefill(scheduler, PROMPT);
        long began = System.nanoTime();
        int tokens = 0;
        for (int i = 0; i < STEPS; i++) {
            tokens += step(scheduler).size();
        }
        return tokens / secondsSince(began);
    }

    /** The scheduler decides how many steps the prompts take. */
    private void prefill(TokenScheduler scheduler, int promptTokens) {
        long past = 0;
        while (past < scheduler.sequences()) {
            past = step(scheduler).stream()
                    .filter(piece -> piece.end() >= promptTokens)
                    .count();
        }
    }

    private TokenScheduler scheduler(int sequences, int promptTokens, int withExtras) {
        var scheduler = new TokenScheduler(capacity, Set.of());
        for (int i = 0; i < sequences; i++) {
            int[] prompt = random.ints(promptTokens, 100, 40_000).toArray();
            Penalties penalties = i < withExtras ? new Penalties(1, 1, Map.of()) : Penalties.NONE;
            int logprobs = i < withExtras ? 1 + LogprobPass.MOST_ALTERNATIVES : 0;
            scheduler.add(new Sequence(prompt, new Sequence.Settings(0, 1, 0, 2 * STEPS, false, penalties, logprobs)));
        }
        return scheduler;
    }

    private List<Piece<Sequence>> step(TokenScheduler scheduler) {
        List<Piece<Sequence>> step = scheduler.schedule();
        scheduler.complete(step, pool.call(Urgency.NORMAL, () -> false, () -> runner.run(step)));
        return step;
    }

    private static double secondsSince(long began) {
        return (System.nanoTime() - began) / 1e9;
    }

    /** The cases take turns, so that a host whose speed drifts does not skew their ratios. */
    private static Map<String, Double> medians(Map<String, DoubleSupplier> cases) {
        Map<String, DoubleStream.Builder> runs = new LinkedHashMap<>();
        for (int round = 0; round < WARM_UPS + RUNS; round++) {
            cases.forEach((name, rate) ->
                    runs.computeIfAbsent(name, _ -> DoubleStream.builder()).add(rate.getAsDouble()));
        }
        Map<String, Double> medians = new LinkedHashMap<>();
        runs.forEach((name, rates) ->
                medians.put(name, rounded(rates.build().skip(WARM_UPS).sorted().toArray()[RUNS / 2])));
        return medians;
    }

    private static double rounded(double value) {
        return Math.round(100 * value) / 100.0;
    }
}
