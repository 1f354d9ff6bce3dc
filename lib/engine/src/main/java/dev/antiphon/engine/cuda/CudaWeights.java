package dev.antiphon.engine.cuda;

import dev.antiphon.engine.Weights;

/** Weights in {@code matrix}, whose rows and columns are both {@linkplain Bf16Matrix#padded padded} with zeros. */
record CudaWeights(int outputs, int inputs, Bf16Matrix matrix) implements Weights {}
