package dev.antiphon.engine.cuda;

import dev.antiphon.engine.KvCache;
import dev.antiphon.engine.KvType;

/** Pages in the layout that {@code kv_cache.cu} describes, with each head padded to {@code width}. */
record CudaKvCache(long address, int pages, int heads, int headSize, int width, KvType type) implements KvCache {}
