package dev.antiphon.engine;

/** One attention layer's keys and values, in pages whose layout only the back end that made them knows. */
public interface KvCache {
    int PAGE_TOKENS = 32;

    int pages();

    int heads();

    int headSize();

    static int pagesFor(int tokens) {
        return Math.ceilDiv(tokens, PAGE_TOKENS);
    }
}
