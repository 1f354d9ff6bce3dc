package dev.antiphon.models;

import dev.antiphon.engine.HostMatrix;
import java.util.List;

/** One of a checkpoint's tensors, whatever the format of its file. */
interface NamedTensor {
    /** The outermost dimension first. */
    List<Integer> shape();

    HostMatrix asMatrix();
}
