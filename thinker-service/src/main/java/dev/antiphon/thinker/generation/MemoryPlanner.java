package dev.antiphon.thinker.generation;

import static dev.antiphon.thinker.generation.MemoryPlan.GIB;
import static dev.antiphon.thinker.generation.MemoryPlan.MIB;
import static dev.antiphon.thinker.generation.MemoryPlan.size;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.DeviceException;
import dev.antiphon.engine.DeviceMemory;
import dev.antiphon.engine.Footprint;
import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvType;
import dev.antiphon.engine.Precision;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sizes the KV cache to what a budget leaves, before anything is loaded. It learns what the rest takes by rehearsal. */
final class MemoryPlanner {
    /** Less leaves no room for instructions, a few turns and a reply. */
    private static final int LEAST_CONTEXT = 1024;

    /** Slots are numbered by ints. */
    private static final int MOST_PAGES = Integer.MAX_VALUE / KvCache.PAGE_TOKENS;

    // With no budget, the cache has these bytes or these tokens, whichever is more.
    private static final long CPU_CACHE_BYTES = 640 * MIB;
    private static final int CPU_CACHE_TOKENS = 8192;
    private static final long GPU_CACHE_BYTES = 4 * GIB;
    private static final int GPU_CACHE_TOKENS = 131_072;

    /** An allowance for one layer's part of the graphs of all batch sizes. */
    private static final long GRAPH_BYTES_PER_LAYER = 2 * MIB;

    /** Makes all that the thinker keeps on its device: whatever it allocates, on any back end, is in the plan. */
    interface Load {
        void onto(Supplier<Backend> backends, Capacity capacity);
    }

    record Result(Capacity capacity, KvType kvType, MemoryPlan plan) {
        String description() {
            return "Memory: %s, free %s, of %s. The KV cache holds %d tokens in %s, and the context is %d."
                    .formatted(
                            plan.parts(),
                            size(plan.free()),
                            size(plan.budget()),
                            capacity.cacheTokens(),
                            kvType.label(),
                            capacity.context());
        }
    }

    private final int maxPositions;
    private final int layers;
    private final DeviceMemory memory;
    private final boolean accelerator;
    private final Load load;

    MemoryPlanner(int maxPositions, int layers, DeviceMemory memory, boolean accelerator, Load load) {
        this.maxPositions = maxPositions;
        this.layers = layers;
        this.memory = memory;
        this.accelerator = accelerator;
        this.load = load;
    }

    /** @throws DeviceException if the options cannot be met, with the figures and what to change */
    Result plan(MemoryOptions options, Precision precision) {
        KvType type = kvType(options.kvType(), precision);
        Integer cacheTokens = options.cacheTokens();
        Long budget = options.budget();
        long available = memory.available();
        int leastTokens = cacheTokens != null ? cacheTokens : Math.min(LEAST_CONTEXT, maxPositions);
        Result least = rehearse(Math.min(MOST_PAGES, KvCache.pagesFor(leastTokens)), type);
        if (least.plan().used() > available) {
            throw new DeviceException(
                    "%s, and %s. %s".formatted(needs(least), has(available), advice(least, options, precision)));
        }
        if (budget != null && least.plan().used() > budget) {
            throw new DeviceException("%s, and antiphon.thinker.memory is %s. Raise it to at least %dMB. %s"
                    .formatted(
                            needs(least),
                            size(budget),
                            Math.ceilDiv(least.plan().used(), MIB),
                            advice(least, options, precision).replaceFirst("Choose", "Or choose")));
        }
        Result chosen = cacheTokens != null ? least : grown(least, budget, available);
        if (chosen.plan().used() > available) {
            throw new DeviceException("antiphon.thinker.memory would have the thinker take %s, and %s. Lower it."
                    .formatted(size(chosen.plan().used()), has(available)));
        }
        return budget == null
                ? chosen
                : new Result(chosen.capacity(), type, chosen.plan().within(budget));
    }

    private KvType kvType(@Nullable KvType asked, Precision precision) {
        List<KvType> types = memory.kvTypes();
        if (asked == null) {
            return precision == Precision.INT8 && types.contains(KvType.FLOAT16) ? KvType.FLOAT16 : types.getFirst();
        }
        if (!types.contains(asked)) {
            throw new DeviceException("antiphon.thinker.kv-type is %s, which %s lacks. Choose %s."
                    .formatted(
                            asked.label(),
                            accelerator ? "the GPU" : "the CPU",
                            types.stream().map(KvType::label).collect(Collectors.joining(" or "))));
        }
        return asked;
    }

    /** With no budget, half of what the least plan leaves is kept for the other stages. */
    private Result grown(Result least, @Nullable Long budget, long available) {
        int pages = least.capacity().pages();
        long used = least.plan().used();
        MemoryPlan onePageMore = rehearse(pages + 1, least.kvType()).plan();
        long limit = budget != null ? budget : used + (available - used) / 2;
        // A page costs a little besides its keys and values, in tables that grow with the context.
        long most = pages + (limit - used) / (onePageMore.used() - used);
        most = Math.min(most, (long) least.capacity().sequences() * KvCache.pagesFor(maxPositions));
        if (budget == null) {
            long byBytes = (accelerator ? GPU_CACHE_BYTES : CPU_CACHE_BYTES)
                    / (onePageMore.kv() - least.plan().kv());
            most = Math.min(
                    most, Math.max(byBytes, KvCache.pagesFor(accelerator ? GPU_CACHE_TOKENS : CPU_CACHE_TOKENS)));
        }
        return rehearse(Math.clamp(most, pages, MOST_PAGES), least.kvType());
    }

    /** The result's budget is just what it uses. */
    private Result rehearse(int pages, KvType type) {
        Capacity capacity = Capacity.of(pages, maxPositions, type, accelerator);
        Footprint taken = Footprint.of(memory, backends -> load.onto(backends, capacity));
        long graphs = accelerator ? GRAPH_BYTES_PER_LAYER * layers : 0;
        return new Result(
                capacity,
                type,
                new MemoryPlan(taken.total() + graphs, taken.weights(), taken.kv(), taken.workspace(), graphs));
    }

    private static String needs(Result least) {
        return "the model needs %s with a KV cache of %d tokens (%s)"
                .formatted(
                        size(Math.ceilDiv(least.plan().used(), MIB) * MIB),
                        least.capacity().cacheTokens(),
                        least.plan().parts());
    }

    private String has(long available) {
        return (accelerator ? "the GPU has %s free" : "this machine has %s").formatted(size(available));
    }

    private String advice(Result least, MemoryOptions options, Precision precision) {
        return "Choose a smaller model"
                + (!accelerator && precision == Precision.FLOAT ? ", or antiphon.thinker.precision=int8" : "")
                + (options.cacheTokens() != null
                                || least.plan().kv() > least.plan().weights() / 4
                        ? ", or a lower antiphon.thinker.cache-tokens."
                        : ".");
    }
}
