// Products with bf16 weights, whose rows are padded with zeros to whole octets. Products.java chooses the path.
#pragma once
#include "common.cuh"

constexpr int PRODUCT_WARPS = 8;

// Two terms keep 16 bits of an input.
constexpr int TERMS = 2;

__device__ float4 load_four(const float* from, bool exists) { return exists ? *(const float4*) from : float4{}; }

// Returns the sum of the squares that x had.
__device__ float apply_gains(float4& x, float4 gains) {
    float squares = x.x * x.x + x.y * x.y + x.z * x.z + x.w * x.w;
    x = {x.x * gains.x, x.y * gains.y, x.z * gains.z, x.w * gains.w};
    return squares;
}

// Numbered as Arguments.java writes them.
enum Activation { NONE, GELU, TANH, GELU_TANH };

struct Epilogue {
    Floats bias, residual;
    Activation activation;

    __device__ float biased(float product, int c) const { return bias.data ? product + bias(0, c) : product; }

    __device__ float activate(float value) const {
        if (activation == GELU) value *= normcdff(value);
        if (activation == TANH) value = tanhf(value);
        if (activation == GELU_TANH) value /= 1 + expf(-value * (1.595769f + 0.071354814f * value * value));
        return value;
    }

    __device__ float residual_at(int r, int c) const { return residual.data ? residual(r, c) : 0; }

    __device__ float operator()(float product, int r, int c) const {
        return activate(biased(product, c)) + residual_at(r, c);
    }
};

struct Taps {
    int count, stride, dilation, padding;
};

// Lays out the inputs of the output rows from first_row on, tap after tap, for cuBLASLt. Each row becomes two, one
// for each term.
extern "C" __global__ void unfold(Floats x, Taps taps, int first_row, Bf16s terms) {
    await_earlier_kernels();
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
    await_earlier_kernels();
    for_own_element(products.rows / 2, out.cols, [&](int r, int c) {
        out(first_row + r, c) = epilogue(products(2 * r, c) + products(2 * r + 1, c), first_row + r, c);
    });
}
