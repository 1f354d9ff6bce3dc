// Products with bf16 weights, whose rows are padded with zeros to whole octets. Products.java chooses the path.
#include "common.cuh"

// Numbered as Arguments.java writes them.
enum Activation { NONE, GELU, TANH, GELU_TANH };

struct Epilogue {
    Floats bias, residual;
    Activation activation;

    __device__ float operator()(float product, int r, int c) const {
        float value = bias.data ? product + bias(0, c) : product;
        if (activation == GELU) value *= normcdff(value);
        if (activation == TANH) value = tanhf(value);
        if (activation == GELU_TANH) value /= 1 + expf(-value * (1.5957691f + 0.071354816f * value * value));
        return residual.data ? value + residual(r, c) : value;
    }
};

struct Taps {
    int count, stride, dilation, padding;
};

// For one or two rows, where reading the weights is the whole cost. Each warp makes one element of row blockIdx.y.
extern "C" __global__ void few_row_product(Floats x, Bf16s weights, Epilogue epilogue, Floats out) {
    int lane = threadIdx.x % WARP, column = blockIdx.x * (blockDim.x / WARP) + threadIdx.x / WARP;
    if (column >= out.cols) return;

    const bf16* weight = weights.row(column);
    const float* input = x.row(blockIdx.y);
    int wide_cols = (unsigned long long) input % sizeof(float4) == 0 ? x.cols / OCTET * OCTET : 0;
    float sum = 0;
    // Several loads are started before the first is used, to hide the memory's latency.
    constexpr int IN_FLIGHT = 4, STEP = WARP * OCTET;
    for (int start = lane * OCTET; start < wide_cols; start += IN_FLIGHT * STEP) {
        uint4 octets[IN_FLIGHT];
        for (int i = 0; i < IN_FLIGHT; i++) {
            if (start + i * STEP < wide_cols) octets[i] = __ldg((const uint4*) (weight + start + i * STEP));
        }
        for (int i = 0; i < IN_FLIGHT; i++) {
            if (start + i * STEP < wide_cols) sum = add_dot(sum, octets[i], input + start + i * STEP);
        }
    }
    for (int c = wide_cols + lane; c < x.cols; c += WARP) sum += to_float(weight[c]) * input[c];
    sum = warp_reduce(sum, Sum());
    if (lane == 0) out(blockIdx.y, column) = epilogue(sum, blockIdx.y, column);
}

// Lays out the inputs of the output rows from first_row on, tap after tap, for the tensor cores. Those take bf16, so
// each row becomes two: its rounded values, and what rounding lost. Together they keep 16 bits of each float.
extern "C" __global__ void unfold(Floats x, Taps taps, int first_row, Bf16s terms) {
    for_own_element(terms.rows / 2, terms.cols, [&](int r, int c) {
        int tap = c / x.cols;
        int from = (first_row + r) * taps.stride + tap * taps.dilation - taps.padding;
        float value = tap < taps.count && from >= 0 && from < x.rows ? x(from, c % x.cols) : 0;
        bf16 rounded = to_bf16(value);
        terms(2 * r, c) = rounded;
        terms(2 * r + 1, c) = to_bf16(value - to_float(rounded));
    });
}

// Adds the products of the two rows that unfold made of each, and stores them from first_row on.
extern "C" __global__ void finish_product(Floats products, Epilogue epilogue, int first_row, Floats out) {
    for_own_element(products.rows / 2, out.cols, [&](int r, int c) {
        out(first_row + r, c) = epilogue(products(2 * r, c) + products(2 * r + 1, c), first_row + r, c);
    });
}
