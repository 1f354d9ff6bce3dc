package dev.antiphon.engine;

import java.util.Locale;

/** How a {@link KvCache} holds each element. The CPU has the first two, and a GPU the last two. */
public enum KvType {
    FLOAT32(4),
    FLOAT16(2),
    BFLOAT16(2),
    /** E4M3, with a scale for each head of each token. */
    FP8(1);

    private final int bytes;

    KvType(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }

    /** As settings and summaries spell it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
