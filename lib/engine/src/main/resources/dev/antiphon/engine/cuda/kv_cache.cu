// The layout of paged keys and values, and writing them. A page has as many tokens as a warp has lanes.
#pragma once
#include "common.cuh"

constexpr int PAGE_TOKENS = WARP;
constexpr int PADDING = -1;

struct KvRows {
    Ints sequences, positions, visible, page_table;
};

// E4M3 is the top of a float whose exponent is lower by 120, subnormals included. Shifts convert it on any GPU.
using fp8 = unsigned char;
constexpr float FP8_MAX = 448;

__device__ fp8 to_fp8(float value) {
    unsigned bits = __float_as_uint(fminf(fabsf(value), FP8_MAX) * 0x1p-120f);
    return (bits + 0x7ffff + (bits >> 20 & 1)) >> 20 | __float_as_uint(value) >> 31 << 7;
}

// Byte `index` of `bytes`. Shifting it down as a signed number keeps its sign at the top.
__device__ float from_fp8(unsigned bytes, int index) {
    return __int_as_float((int) (bytes << (24 - 8 * index)) >> 4 & 0x87f00000) * 0x1p120f;
}

// One head of one page, padded with zeros to `width`. The keys are [width / 8][token][8] and the values [token][width],
// so that a warp's loads are contiguous in both. Only FP8 has scales: one for each token's key, and one for its value.
template <typename Element>
struct HeadPage {
    Element *keys, *values;
    float *key_scales, *value_scales;
};

// `width` is 64 or 128.
struct KvCache {
    char* data;
    int heads, head_size, width, is_fp8;

    __device__ int head_bytes() const { return 2 * PAGE_TOKENS * (is_fp8 ? width + sizeof(float) : width * sizeof(bf16)); }

    __device__ char* head_at(int page, int head) const { return data + ((long long) page * heads + head) * head_bytes(); }

    template <typename Element>
    __device__ HeadPage<Element> at(int page, int head) const {
        int elements = PAGE_TOKENS * width, scales = sizeof(Element) == 1 ? PAGE_TOKENS : 0;
        Element* keys = (Element*) head_at(page, head);
        float* key_scales = (float*) (keys + 2 * elements);
        return {keys, keys + elements, key_scales, key_scales + scales};
    }
};

// One head of up to 128 elements, spread over a warp so that the two which RoPE turns together share a lane.
struct SpreadHead {
    static constexpr int OWN = 4;
    int size;
    float own[OWN];

    __device__ SpreadHead(const float* from, int size) : size(size) {
        for (int j = 0; j < OWN; j++) own[j] = index(j) < size ? from[index(j)] : 0;
    }

    // Which element own[j] is; `size` or more for none.
    __device__ int index(int j) const {
        int half = (size + 1) / 2, i = threadIdx.x % WARP + j / 2 * WARP;
        return i < half ? i + j % 2 * half : size;
    }

    __device__ void normalise(Norm norm) {
        SpreadHead gains(norm.gain.data, size);
        float squares = 0;
        for (float value : own) squares += value * value;
        float scale = norm.scale(warp_reduce(squares, Sum()), size);
        for (int j = 0; j < OWN; j++) own[j] *= scale * gains.own[j];
    }

    // `angles` holds a cosine, and then its sine.
    __device__ void rotate(const SpreadHead& angles) {
        for (int j = 0; j < OWN; j += 2) {
            float first = own[j], second = own[j + 1], cosine = angles.own[j], sine = angles.own[j + 1];
            own[j] = first * cosine - second * sine;
            own[j + 1] = second * cosine + first * sine;
        }
    }

    template <typename Put>
    __device__ void each(Put put) const {
        for (int j = 0; j < OWN; j++) {
            if (index(j) < size) put(index(j), own[j]);
        }
    }

    __device__ void store(KvRows rows, int r, KvCache cache, int head, bool is_key) const {
        if (rows.sequences(r) == PADDING) return;
        int page = rows.page_table(rows.sequences(r), rows.positions(r) / PAGE_TOKENS);
        int token = rows.positions(r) % PAGE_TOKENS;
        auto cell = [&](auto to, int i) {
            return is_key ? to.keys + (i / OCTET * PAGE_TOKENS + token) * OCTET + i % OCTET
                          : to.values + token * cache.width + i;
        };
        if (!cache.is_fp8) {
            each([&](int i, float value) { *cell(cache.at<bf16>(page, head), i) = to_bf16(value); });
            return;
        }
        float largest = 0x1p-100f;
        for (float value : own) largest = fmaxf(largest, fabsf(value));
        float scale = warp_reduce(largest, Max()) / FP8_MAX;
        HeadPage<fp8> to = cache.at<fp8>(page, head);
        each([&](int i, float value) { *cell(to, i) = to_fp8(value / scale); });
        if (threadIdx.x % WARP == 0) (is_key ? to.key_scales : to.value_scales)[token] = scale;
    }
};

// Calls visit(row, head) in the one warp of the grid that stands for that head.
template <typename Visit>
__device__ void for_own_head(int rows, int heads, Visit visit) {
    int index = blockIdx.x * (blockDim.x / WARP) + threadIdx.x / WARP;
    if (index < rows * heads) visit(index / heads, index % heads);
}

extern "C" __global__ void store(Floats keys, Floats values, KvRows rows, KvCache cache) {
    await_earlier_kernels();
    for_own_head(keys.rows, 2 * cache.heads, [&](int r, int n) {
        bool is_key = n < cache.heads;
        int head = n % cache.heads;
        const float* from = (is_key ? keys.row(r) : values.row(r)) + head * cache.head_size;
        SpreadHead(from, cache.head_size).store(rows, r, cache, head, is_key);
    });
}

// Each row of `heads` is queries, keys and values.
extern "C" __global__ void rotate_and_store(
        Floats heads, Norm query_norm, Norm key_norm, Floats angles, KvRows rows, KvCache cache) {
    if (query_norm.gain.data && threadIdx.x < cache.head_size) {
        prefetch(query_norm.gain.data + threadIdx.x);
        prefetch(key_norm.gain.data + threadIdx.x);
    }
    await_earlier_kernels();
    int size = cache.head_size, first_key = heads.cols / size - 2 * cache.heads;
    for_own_head(heads.rows, heads.cols / size, [&](int r, int n) {
        float* place = heads.row(r) + n * size;
        SpreadHead head(place, size);
        bool is_query = n < first_key, is_value = n >= first_key + cache.heads;
        if (!is_value) {
            SpreadHead turns(angles.row(rows.positions(r)), size);
            if (query_norm.gain.data) head.normalise(is_query ? query_norm : key_norm);
            head.rotate(turns);
        }
        if (is_query) {
            head.each([&](int i, float value) { place[i] = value; });
        } else {
            head.store(rows, r, cache, (n - first_key) % cache.heads, !is_value);
        }
    });
}
