/**
 * The back end for NVIDIA GPUs. Its kernels are the {@code .cu} resources of this package. Nothing native is loaded
 * until {@link dev.antiphon.engine.cuda.CudaDevice} is asked for.
 */
@NullMarked
package dev.antiphon.engine.cuda;

import org.jspecify.annotations.NullMarked;
