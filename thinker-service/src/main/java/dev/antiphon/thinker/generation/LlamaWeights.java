package dev.antiphon.thinker.generation;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Weights;
import dev.antiphon.engine.layers.StackWeights;
import dev.antiphon.engine.layers.WeightSource;

/** A checkpoint on a device. */
record LlamaWeights(Weights embedding, StackWeights stack, Weights head) {
    static LlamaWeights load(WeightSource source, LlamaConfig config, Backend backend, Precision precision) {
        int vocabulary = config.vocabulary();
        Weights embedding = backend.weights(
                source.matrix(config.prefix() + "embed_tokens.weight", vocabulary, config.width()), precision);
        return new LlamaWeights(
                embedding,
                StackWeights.load(source, config.prefix(), config.stack(), backend, precision),
                config.tiedEmbeddings()
                        ? embedding
                        : backend.weights(source.matrix("lm_head.weight", vocabulary, config.width()), precision));
    }
}
