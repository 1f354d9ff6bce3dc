// Attention over paged keys and values.
#include "common.cuh"
#include "kv_cache.cu"

constexpr int ATTENTION_WARPS = 4;
constexpr int TILE_ROWS = 8;
constexpr int MOST_SHARES = 16;

// sum + octet · x, for an x aligned to 16 bytes.
__device__ float add_dot(float sum, const float* octet, const float* x) {
    float4 a = *(const float4*) x, b = *(const float4*) (x + 4);
    return sum + octet[0] * a.x + octet[1] * a.y + octet[2] * a.z + octet[3] * a.w
               + octet[4] * b.x + octet[5] * b.y + octet[6] * b.z + octet[7] * b.w;
}

// These loads pass by the multiprocessor's own cache, which a kernel that started early may find stale.
__device__ void load_key_octet(const bf16* from, float* octet) {
    uint4 pairs = __ldcg((const uint4*) from);
    unsigned each[] = {pairs.x, pairs.y, pairs.z, pairs.w};
    for (int i = 0; i < OCTET; i++) octet[i] = i % 2 == 0 ? first_of(each[i / 2]) : second_of(each[i / 2]);
}

__device__ void load_key_octet(const fp8* from, float* octet) {
    uint2 bytes = __ldcg((const uint2*) from);
    for (int i = 0; i < OCTET; i++) octet[i] = from_fp8(i < 4 ? bytes.x : bytes.y, i % 4);
}

__device__ float2 load_value_pair(const bf16* from) {
    unsigned pair = __ldcg((const unsigned*) from);
    return {first_of(pair), second_of(pair)};
}

__device__ float2 load_value_pair(const fp8* from) {
    unsigned bytes = __ldcg((const unsigned short*) from);
    return {from_fp8(bytes, 0), from_fp8(bytes, 1)};
}

// One element of attention over a share of the keys, before the division. Weights are exp(score − peak).
struct Share {
    float peak, total, weighted;

    __device__ float result() const { return total == 0 ? 0 : weighted / total; }
};

// MOST bounds `count`, so that all the shares are loaded at once.
template <int MOST, typename ShareAt>
__device__ Share merge(int count, ShareAt share_at) {
    Share all = {MINUS_INFINITY, 0, 0}, shares[MOST];
#pragma unroll
    for (int i = 0; i < MOST; i++) shares[i] = i < count ? share_at(i) : all;
    for (Share share : shares) all.peak = fmaxf(all.peak, share.peak);
    for (Share share : shares) {
        float scale = share.total == 0 ? 0 : __expf(share.peak - all.peak);
        all.total += scale * share.total;
        all.weighted += scale * share.weighted;
    }
    return all;
}

// A warp's running softmax for ROWS queries, fed a page at a time. A lane stands for one token while it scores, and for
// WIDTH / 32 elements of the head while it sums values.
template <int ROWS, int WIDTH>
struct RunningSoftmax {
    static constexpr int PAIRS = WIDTH / WARP / 2;
    float peak[ROWS], total[ROWS] = {}, weighted[ROWS][2 * PAIRS] = {};
    int lane = threadIdx.x % WARP;

    __device__ RunningSoftmax() {
        for (float& value : peak) value = MINUS_INFINITY;
    }

    // Fills weights[token][row] for a page whose first token is at position `start`.
    template <typename Element>
    __device__ void score(
            HeadPage<Element> page, float (*queries)[WIDTH], int start, int* visible, float (*weights)[ROWS]) {
        constexpr bool SCALED = sizeof(Element) == 1;
        float key_scale = SCALED ? __ldcg(page.key_scales + lane) : 1;
        float value_scale = SCALED ? __ldcg(page.value_scales + lane) : 1;
        float scores[ROWS] = {};
#pragma unroll(ROWS == 1 ? 16 : 4)
        for (int i = 0; i < WIDTH / OCTET; i++) {
            float octet[OCTET];
            load_key_octet(page.keys + (i * PAGE_TOKENS + lane) * OCTET, octet);
            for (int r = 0; r < ROWS; r++) scores[r] = add_dot(scores[r], octet, queries[r] + i * OCTET);
        }
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            bool seen = start + lane < visible[r];
            scores[r] *= key_scale;
            float new_peak = fmaxf(peak[r], warp_reduce(seen ? scores[r] : MINUS_INFINITY, Max()));
            float fade = new_peak == peak[r] ? 1 : __expf(peak[r] - new_peak);
            float weight = seen ? __expf(scores[r] - new_peak) : 0;
            peak[r] = new_peak;
            total[r] = total[r] * fade + weight;
            for (float& value : weighted[r]) value *= fade;
            weights[lane][r] = seen ? weight * value_scale : 0;
        }
    }

    // Values past `tokens` are never read: they may hold anything, and even a weight of zero would let a NaN through.
    // The last good one is read again in their place, so that no load waits behind a branch.
    template <typename Element>
    __device__ void sum(const Element* values, int tokens, float (*weights)[ROWS]) {
#pragma unroll(ROWS == 1 ? 32 : 8)
        for (int token = 0; token < PAGE_TOKENS; token++) {
            for (int p = 0; p < PAIRS; p++) {
                float2 pair = load_value_pair(values + min(token, tokens - 1) * WIDTH + 2 * (lane * PAIRS + p));
                for (int r = 0; r < ROWS; r++) {
                    weighted[r][2 * p] += weights[token][r] * pair.x;
                    weighted[r][2 * p + 1] += weights[token][r] * pair.y;
                }
            }
        }
    }
};

// The block attends with head blockIdx.y of ROWS rows of one sequence, over share blockIdx.z of its pages, which the
// warps take in turn. Calls emit(row, column, share) for each element of the result.
template <int ROWS, int WIDTH, typename Emit>
__device__ void attend_block(Floats queries, KvRows rows, KvCache cache, int first_row, Emit emit) {
    __shared__ __align__(16) float scaled[ROWS][WIDTH], weights[ATTENTION_WARPS][PAGE_TOKENS][ROWS];
    __shared__ float peak[ATTENTION_WARPS][ROWS], total[ATTENTION_WARPS][ROWS], weighted[ATTENTION_WARPS][ROWS][WIDTH];
    int warp = threadIdx.x / WARP, first_col = blockIdx.y * cache.head_size;
    int kv_head = blockIdx.y / (gridDim.y / cache.heads), sequence = rows.sequences(first_row);

    int visible[ROWS], longest = 0;
    for (int r = 0; r < ROWS; r++) {
        visible[r] = sequence == PADDING ? 0 : rows.visible(first_row + r);
        longest = max(longest, visible[r]);
    }
    for (int n = threadIdx.x; n < ROWS * WIDTH; n += blockDim.x) {
        int r = n / WIDTH, i = n % WIDTH;
        scaled[r][i] = i < cache.head_size ? queries(first_row + r, first_col + i) * rsqrtf(cache.head_size) : 0;
    }
    __syncthreads();

    RunningSoftmax<ROWS, WIDTH> softmax;
    for (int n = blockIdx.z * ATTENTION_WARPS + warp; n * PAGE_TOKENS < longest; n += gridDim.z * ATTENTION_WARPS) {
        auto take = [&](auto page) {
            for (int i = 0; i < WIDTH; i += 64) prefetch(page.values + softmax.lane * WIDTH + i);
            softmax.score(page, scaled, n * PAGE_TOKENS, visible, weights[warp]);
            __syncwarp();
            softmax.sum(page.values, longest - n * PAGE_TOKENS, weights[warp]);
            __syncwarp();
        };
        int page = rows.page_table(sequence, n);
        cache.is_fp8 ? take(cache.at<fp8>(page, kv_head)) : take(cache.at<bf16>(page, kv_head));
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        float warp_total = warp_reduce(softmax.total[r], Sum());
        if (softmax.lane == 0) {
            peak[warp][r] = softmax.peak[r];
            total[warp][r] = warp_total;
        }
        constexpr int OWN = WIDTH / WARP;
        for (int i = 0; i < OWN; i++) weighted[warp][r][softmax.lane * OWN + i] = softmax.weighted[r][i];
    }
    __syncthreads();

    for (int n = threadIdx.x; n < ROWS * cache.head_size; n += blockDim.x) {
        int r = n / cache.head_size, i = n % cache.head_size;
        auto of_warp = [&](int w) { return Share{peak[w][r], total[w][r], weighted[w][r][i]}; };
        emit(first_row + r, first_col + i, merge<ATTENTION_WARPS>(ATTENTION_WARPS, of_warp));
    }
}

// A block for each row and head. Where a whole tile of rows belongs to one sequence, its first block does them all and
// reads each page once. That is decided here, because a recorded step must not depend on what its tensors hold.
template <int WIDTH>
__device__ void attend(Floats queries, KvRows rows, KvCache cache, Floats out) {
    await_earlier_kernels();
    int row = blockIdx.x, tile = row / TILE_ROWS * TILE_ROWS;
    bool one_sequence = tile + TILE_ROWS <= queries.rows;
    if (one_sequence) {
        for (int r = 1; r < TILE_ROWS; r++) one_sequence &= rows.sequences(tile + r) == rows.sequences(tile);
    }
    auto emit = [&](int r, int c, Share share) { out(r, c) = share.result(); };
    if (!one_sequence) {
        attend_block<1, WIDTH>(queries, rows, cache, row, emit);
    } else if (row == tile) {
        attend_block<TILE_ROWS, WIDTH>(queries, rows, cache, tile, emit);
    }
}

// For rows too few to fill the device: several blocks share each row's keys. `shares` is [row][gridDim.z][column].
template <int WIDTH>
__device__ void attend_shares(Floats queries, KvRows rows, KvCache cache, Share* shares) {
    await_earlier_kernels();
    attend_block<1, WIDTH>(queries, rows, cache, blockIdx.x, [&](int r, int c, Share share) {
        shares[(r * gridDim.z + blockIdx.z) * queries.cols + c] = share;
    });
}

extern "C" __global__ void merge_shares(const Share* shares, int count, Floats out) {
    await_earlier_kernels();
    for_own_element(out.rows, out.cols, [&](int r, int c) {
        out(r, c) = merge<MOST_SHARES>(count, [&](int i) { return shares[(r * count + i) * out.cols + c]; }).result();
    });
}

extern "C" __global__ void attend_64(Floats queries, KvRows rows, KvCache cache, Floats out) {
    attend<64>(queries, rows, cache, out);
}

extern "C" __global__ void attend_128(Floats queries, KvRows rows, KvCache cache, Floats out) {
    attend<128>(queries, rows, cache, out);
}

extern "C" __global__ void attend_shares_64(Floats queries, KvRows rows, KvCache cache, Share* shares) {
    attend_shares<64>(queries, rows, cache, shares);
}

extern "C" __global__ void attend_shares_128(Floats queries, KvRows rows, KvCache cache, Share* shares) {
    attend_shares<128>(queries, rows, cache, shares);
}
