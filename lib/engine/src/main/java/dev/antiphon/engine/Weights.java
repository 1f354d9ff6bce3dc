package dev.antiphon.engine;

/** A matrix of [outputs × inputs], in a layout that only the back end that packed it knows. */
public interface Weights {
    int outputs();

    int inputs();
}
