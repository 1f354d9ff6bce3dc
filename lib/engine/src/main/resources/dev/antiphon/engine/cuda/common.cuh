// Types and helpers for all kernels. Nothing here needs the CUDA toolkit's headers.
#pragma once

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffffu;
#define MINUS_INFINITY __int_as_float(0xff800000)

// A strided view, laid out as Arguments.java writes it. An absent one has null data.
template <typename T>
struct Matrix {
    T* data;
    int rows, cols, stride;

    __device__ T* row(int r) const { return data + (long long) r * stride; }
    __device__ T& operator()(int r, int c = 0) const { return row(r)[c]; }
};

using bf16 = unsigned short;
using Floats = Matrix<float>;
using Ints = Matrix<int>;
using Bf16s = Matrix<bf16>;

// RMS normalisation. An absent one has a gain with null data.
struct Norm {
    Floats gain;
    float epsilon;

    __device__ float scale(float squares, int count) const { return rsqrtf(squares / count + epsilon); }
};

// A kernel may start before those ahead of it have ended, so each must call this before it writes, or relies on
// anything but constants, such as weights and gains. The next may then start too.
__device__ inline void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ inline void prefetch(const void* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

__device__ inline float silu(float x) { return x / (1 + expf(-x)); }

// Rounds to nearest, ties to even.
__device__ inline bf16 to_bf16(float value) {
    bf16 bits;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}

__device__ inline float to_float(bf16 bits) { return __uint_as_float((unsigned) bits << 16); }
__device__ inline float first_of(unsigned pair) { return __uint_as_float(pair << 16); }
__device__ inline float second_of(unsigned pair) { return __uint_as_float(pair & 0xffff0000u); }

// How many bf16 values one 16-byte load brings, and how many a line of the cache holds.
constexpr int OCTET = 8, LINE = 64;

// Calls visit(row, col) in the one thread of the grid that stands for that element.
template <typename Visit>
__device__ void for_own_element(int rows, int cols, Visit visit) {
    long long index = (long long) blockIdx.x * blockDim.x + threadIdx.x;
    if (index < (long long) rows * cols) visit((int) (index / cols), (int) (index % cols));
}

struct Sum {
    __device__ float operator()(float a, float b) const { return a + b; }
};

struct Max {
    __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

// Every lane gets the result.
template <typename T, typename Combine>
__device__ T warp_reduce(T value, Combine combine) {
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        value = combine(value, __shfl_xor_sync(ALL_LANES, value, distance));
    }
    return value;
}

// Every thread of the block must call it, and gets the result. The order is fixed, so results repeat exactly.
template <typename T, typename Combine>
__device__ T block_reduce(T value, Combine combine) {
    __shared__ T of_warp[WARP];
    value = warp_reduce(value, combine);
    if (threadIdx.x % WARP == 0) of_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    value = of_warp[0];
    for (int warp = 1; warp < blockDim.x / WARP; warp++) value = combine(value, of_warp[warp]);
    __syncthreads();
    return value;
}
