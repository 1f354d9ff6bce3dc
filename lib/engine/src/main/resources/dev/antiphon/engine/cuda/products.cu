// Products with bf16 weights, whose rows are padded with zeros to whole octets. Products.java chooses the path.
#pragma once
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
        if (activation == GELU_TANH) value /= 1 + expf(-value * (1.595769f + 0.071354814f * value * value));
        return residual.data ? value + residual(r, c) : value;
    }
};

struct Taps {
    int count, stride, dilation, padding;
};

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
