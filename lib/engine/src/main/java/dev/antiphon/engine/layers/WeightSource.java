package dev.antiphon.engine.layers;

import dev.antiphon.engine.HostMatrix;

/** A checkpoint's tensors, by the names that transformers gives them. */
public interface WeightSource {
    boolean has(String name);

    /** A vector is one row. Throws, naming the tensor, if it is missing or has another shape. */
    HostMatrix matrix(String name, int rows, int cols);
}
