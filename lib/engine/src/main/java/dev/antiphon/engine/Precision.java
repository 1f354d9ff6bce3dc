package dev.antiphon.engine;

/** How exactly a back end keeps a weight matrix. */
public enum Precision {
    /** float32 on the CPU, bfloat16 on a GPU. */
    FLOAT,
    /** On the CPU, int8 with a scale for every 32 inputs, which suits products bound by memory. bfloat16 on a GPU. */
    INT8
}
