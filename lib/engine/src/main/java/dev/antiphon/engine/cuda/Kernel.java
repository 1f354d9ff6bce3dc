package dev.antiphon.engine.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The entry points of the {@code .cu} resources, each with the size of its blocks. */
enum Kernel {
    PACK(256),
    EMBED(256),
    GATHER(256),
    ADD(256),
    LEAKY_RELU(256),
    SNAKE(256),
    UNFOLD_CAUSAL(256),
    CONVOLVE_DEPTHWISE(256),
    ATTEND_WINDOW(128),
    KEEP_LATEST(256),
    SWI_GLU(256),
    GATED_TANH(256),
    ROTATE(256),
    RMS_NORM(256),
    LAYER_NORM(256),
    PRODUCT_OF_2(256, Start.EARLY),
    PRODUCT_OF_8(256, Start.EARLY),
    PRODUCT_OF_16(256, Start.EARLY),
    UNFOLD(256),
    FINISH_PRODUCT(256),
    STORE(128),
    ROTATE_AND_STORE(128, Start.EARLY),
    ATTEND_64(Attention.WARPS * Kernel.WARP, Start.EARLY),
    ATTEND_128(Attention.WARPS * Kernel.WARP, Start.EARLY),
    ATTEND_SHARES_64(Attention.WARPS * Kernel.WARP, Start.EARLY),
    ATTEND_SHARES_128(Attention.WARPS * Kernel.WARP, Start.EARLY),
    MERGE_SHARES(256, Start.EARLY),
    SAMPLE(1024),
    DRAW_CODE(512),
    ADD_EMBEDDINGS(256),
    ROLL(1024),
    SCATTER_ADD(256),
    STEER_STOP(256),
    ADVANCE_STOP(256),
    LOGPROBS(1024);

    static final int WARP = 32;

    enum Start {
        IN_TURN,
        /** It calls {@code await_earlier_kernels}, and so may start before they end. */
        EARLY
    }

    private final int threads;
    private final Start start;

    Kernel(int threads) {
        this(threads, Start.IN_TURN);
    }

    Kernel(int threads, Start start) {
        this.threads = threads;
        this.start = start;
    }

    boolean mayStartEarly() {
        return start == Start.EARLY;
    }

    int threads() {
        return threads;
    }

    String symbol() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The text of each source file, by name. */
    static Map<String, String> sources() {
        Map<String, String> sources = new TreeMap<>();
        for (String file : List.of(
                "common.cuh",
                "elementwise.cu",
                "norms.cu",
                "signals.cu",
                "products.cu",
                "few_rows.cu",
                "kv_cache.cu",
                "attention.cu",
                "stopping.cu",
                "sampling.cu",
                "sampling_codes.cu")) {
            sources.put(file, new String(Storage.resource(file), UTF_8));
        }
        return sources;
    }
}
