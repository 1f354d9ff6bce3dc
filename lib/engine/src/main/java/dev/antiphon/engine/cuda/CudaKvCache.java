package dev.antiphon.engine.cuda;

import dev.antiphon.engine.KvCache;

/** Pages in the layout that {@code attention.cu} describes, with each head padded to {@code width}. */
record CudaKvCache(long address, int pages, int heads, int headSize, int width) implements KvCache {}
