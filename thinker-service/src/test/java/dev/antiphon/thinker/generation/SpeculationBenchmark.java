package dev.antiphon.thinker.generation;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.Device;
import dev.antiphon.engine.Devices;
import dev.antiphon.engine.Precision;
import dev.antiphon.models.ModelStore;
import dev.antiphon.thinker.ThinkerApplication;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.json.JsonMapper;

/** Prints, for each drafter and kind of request, how many drafts are accepted and how fast one reply is decoded. */
final class SpeculationBenchmark {
    private static final int MAX_TOKENS = 80;
    private static final int WARM_UPS = 3;

    /** Model-written. The replies of {@code rewriting} take much from their prompts. */
    private static final Map<String, List<String>> PROMPTS = new TreeMap<>(Map.of(
            "conversation",
            List.of(
                    "Why is the sky blue?",
                    "What should I cook tonight?",
                    "Tell me a short story about a fox.",
                    "How do I get better at running?"),
            "rewriting",
            List.of(
                    "Correct the spelling: The meeting with the design team has been moved to Thursday at half past"
                            + " nine, becuase the large room on the second floor is not availible before then.",
                    "Read my order back to me: two large pizzas with mushrooms and olives, one garlic bread, and three"
                            + " bottles of sparkling water, to be delivered to 14 Orchard Lane at seven.",
                    "Add a docstring:\ndef mean(values):\n    total = 0\n    for value in values:\n"
                            + "        total += value\n    return total / len(values)")));

    private SpeculationBenchmark() {}

    /** Takes the device, and then the drafters to compare with the default model. */
    public static void main(String[] args) throws InterruptedException {
        ModelStore store = ModelStore.fromEnvironment();
        try (Device device = Devices.open(args[0]);
                var pool = new ComputePool(Runtime.getRuntime().availableProcessors())) {
            for (String drafter : List.of(args).subList(1, args.length)) {
                var options = new Generator.Options(
                        Precision.INT8,
                        new MemoryOptions(null, 4096, null),
                        Drafting.of(drafter, null, store::openLanguageModel),
                        MAX_TOKENS);
                try (var generator =
                        new Generator(store.open(ThinkerApplication.DEFAULT_MODEL), options, device, pool)) {
                    for (int i = 0; i < WARM_UPS; i++) {
                        generator.warmUp();
                    }
                    for (String kind : PROMPTS.keySet()) {
                        System.out.println(JsonMapper.shared().writeValueAsString(measure(generator, kind)));
                    }
                }
            }
        }
    }

    private static Map<String, Object> measure(Generator generator, String kind) throws InterruptedException {
        long tokens = 0;
        long nanos = 0;
        long drafted = 0;
        long accepted = 0;
        for (String prompt : PROMPTS.get(kind)) {
            var sampling = new Request.Sampling(null, null, 0L, null);
            Generation reply = generator.start(new Request(
                    List.of(new Message("user", prompt)), Tools.NONE, sampling, Request.Purpose.TEXT, false));
            while (reply.next() != null) {
                // Only the counts matter.
            }
            // The first token is the prefill's, and the one that ends a reply is drawn but not counted.
            tokens += reply.summary().generatedTokens() - (reply.summary().truncated() ? 1 : 0);
            nanos += reply.report().decodeNanos();
            drafted += sum(reply.report().drafted());
            accepted += sum(reply.report().accepted());
        }
        return new TreeMap<>(Map.of(
                "drafter", generator.setup().drafter(),
                "requests", kind,
                "tokens", tokens,
                "drafted", drafted,
                "accepted", accepted,
                "tokens_per_s", Math.round(tokens * 1e10 / nanos) / 10.0));
    }

    private static int sum(List<Integer> counts) {
        return counts.stream().mapToInt(Integer::intValue).sum();
    }
}
