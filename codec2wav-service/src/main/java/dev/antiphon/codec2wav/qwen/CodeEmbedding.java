package dev.antiphon.codec2wav.qwen;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Tensor;

/**
 * A frame's ids to one vector. All codebooks are one table. A frame's entries are laid side by side, and one product
 * both projects and sums them: the first with its own matrix, and the rest with the one that they share.
 */
record CodeEmbedding(Tensor table, Linear sum) {
    private static final float LEAST_USAGE = 1e-5f;

    static CodeEmbedding load(Loader loader, CodecConfig config) {
        int entry = config.codeWidth() / 2;
        HostMatrix[] books = new HostMatrix[config.codebooks()];
        for (int book = 0; book < books.length; book++) {
            String name = quantiser(book) + ".vq.layers." + Math.max(0, book - 1) + "._codebook.";
            float[] shares =
                    loader.matrix(name + "cluster_usage", config.codebookSize()).toArray();
            for (int id = 0; id < shares.length; id++) {
                shares[id] = 1 / Math.max(shares[id], LEAST_USAGE);
            }
            books[book] = Loader.scaled(loader.matrix(name + "embedding_sum", shares.length, entry), shares);
        }
        int inputs = books.length * entry;
        float[] weights = new float[config.codeWidth() * inputs];
        for (int book = 0; book < books.length; book++) {
            float[] own = loader.matrix(quantiser(book) + ".output_proj.weight", config.codeWidth(), entry, 1)
                    .toArray();
            for (int row = 0; row < config.codeWidth(); row++) {
                System.arraycopy(own, row * entry, weights, row * inputs + book * entry, entry);
            }
        }
        return new CodeEmbedding(
                loader.backend().constant(HostMatrix.stack(books)),
                loader.product(HostMatrix.of(config.codeWidth(), inputs, weights), null));
    }

    /** {@code entries} is [(frames · codebooks) × 1]: rows of the table. The result lies at the start of {@code buffer}. */
    Tensor apply(Backend backend, Tensor entries, Tensor spare, Tensor buffer) {
        Tensor found = spare.reshape(entries.rows(), table.cols());
        backend.gather(table, entries, found);
        int inputs = sum.weights().inputs();
        return sum.apply(backend, found.reshape((int) (found.size() / inputs), inputs), buffer);
    }

    private static String quantiser(int book) {
        return book == 0 ? "quantizer.rvq_first" : "quantizer.rvq_rest";
    }
}
