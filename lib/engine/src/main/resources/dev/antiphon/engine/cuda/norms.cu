// Normalisation, with one block for each row.
#include "common.cuh"

template <typename Term>
__device__ float row_mean(int cols, Term term) {
    float sum = 0;
    for (int c = threadIdx.x; c < cols; c += blockDim.x) sum += term(c);
    return block_reduce(sum, Sum()) / cols;
}

extern "C" __global__ void rms_norm(Floats x, Floats gain, float epsilon, Floats out) {
    await_earlier_kernels();
    const float* row = x.row(blockIdx.x);
    float scale = rsqrtf(row_mean(x.cols, [&](int c) { return row[c] * row[c]; }) + epsilon);
    for (int c = threadIdx.x; c < x.cols; c += blockDim.x) out(blockIdx.x, c) = row[c] * scale * gain(0, c);
}

extern "C" __global__ void layer_norm(Floats x, Floats gain, Floats bias, float epsilon, Floats out) {
    await_earlier_kernels();
    const float* row = x.row(blockIdx.x);
    float mean = row_mean(x.cols, [&](int c) { return row[c]; });
    float scale = rsqrtf(row_mean(x.cols, [&](int c) { return (row[c] - mean) * (row[c] - mean); }) + epsilon);
    for (int c = threadIdx.x; c < x.cols; c += blockDim.x) {
        out(blockIdx.x, c) = (row[c] - mean) * scale * gain(0, c) + bias(0, c);
    }
}
