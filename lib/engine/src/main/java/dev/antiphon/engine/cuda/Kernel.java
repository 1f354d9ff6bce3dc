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
    PRODUCT_OF_2(256),
    PRODUCT_OF_8(256),
    PATCH_8_BY_16(256),
    PATCH_16_BY_32(256),
    PATCH_16_BY_64(256),
    UNFOLD(256),
    FINISH_PRODUCT(256),
    STORE(128),
    ROTATE_AND_STORE(128),
    ATTEND_64(256),
    ATTEND_128(256),
    ATTEND_RELATIVE(128),
    SAMPLE(1024),
    DRAW_CODE(512),
    ADD_EMBEDDINGS(256),
    ROLL(1024),
    SCATTER_ADD(256),
    STEER_STOP(256),
    ADVANCE_STOP(256),
    LOGPROBS(1024);

    static final int WARP = 32;

    private final int threads;

    Kernel(int threads) {
        this.threads = threads;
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
                "tensor_cores.cuh",
                "elementwise.cu",
                "norms.cu",
                "signals.cu",
                "products.cu",
                "few_rows.cu",
                "patches.cu",
                "kv_cache.cu",
                "attention.cu",
                "relative_attention.cu",
                "stopping.cu",
                "sampling.cu",
                "sampling_codes.cu")) {
            sources.put(file, new String(Storage.resource(file), UTF_8));
        }
        return sources;
    }
}
