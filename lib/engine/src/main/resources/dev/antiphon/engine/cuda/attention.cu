// Attention over paged keys and values, on the tensor cores. Attention.java chooses the grid.
#include "kv_cache.cu"
#include "tensor_cores.cuh"

constexpr int ATTENTION_WARPS = 8;
constexpr int MOST_SHARES = 16;

// Fewer tiles of tokens than this are done by one block sooner than several could merge their shares.
constexpr int SHARE_TILES = 2 * ATTENTION_WARPS;

// Three terms hold all of a float.
constexpr int EXACT_TERMS = 3;

// A block reads each key and value once, so these loads bypass the multiprocessor's own cache.
__device__ uint4 load_octet(const bf16* from) { return __ldcg((const uint4*) from); }

__device__ uint4 load_octet(const fp8* from) {
    uint2 bytes = __ldcg((const uint2*) from);
    auto pair = [](unsigned four, int i) {
        return __byte_perm(__float_as_uint(from_fp8(four, i)), __float_as_uint(from_fp8(four, i + 1)), 0x7632);
    };
    return {pair(bytes.x, 0), pair(bytes.x, 2), pair(bytes.y, 0), pair(bytes.y, 2)};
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

// What a block keeps of its group of queries. The spare elements keep neighbouring rows in different banks.
template <int WIDTH>
struct __align__(16) Desk {
    bf16 terms[EXACT_TERMS][GROUP][WIDTH + CHUNK];
    float weighted[ATTENTION_WARPS][GROUP][WIDTH + 1];
    float peak[ATTENTION_WARPS][GROUP], total[ATTENTION_WARPS][GROUP];
};

// A warp's running softmax for a group of queries, fed a tile of tokens at a time. A lane has queries 2 · place and
// 2 · place + 1. Its quad stands for two tokens while it scores, and for an octet in each line of the head while it sums.
template <int WIDTH>
struct RunningSoftmax {
    static constexpr int CHUNKS = WIDTH / CHUNK, LINES = WIDTH / LINE;
    int quad = threadIdx.x % WARP / QUAD, place = threadIdx.x % QUAD;
    float peak[2] = {MINUS_INFINITY, MINUS_INFINITY}, total[2] = {}, weighted[LINES][OCTET / 2][4] = {};

    template <typename Combine>
    __device__ static float across_quads(float value, Combine combine) {
        for (int lanes = QUAD; lanes < WARP; lanes *= 2) value = combine(value, __shfl_xor_sync(ALL_LANES, value, lanes));
        return value;
    }

    // The tile begins at position `start`. Values from `longest` on are never read: they may hold anything, and even a
    // weight of zero would let a NaN through. The last good one is read again in their place.
    template <typename Element>
    __device__ void take(HeadPage<Element> page, int start, const int* visible, int longest, const Desk<WIDTH>& desk) {
        constexpr bool SCALED = sizeof(Element) == 1;
        int first = start % PAGE_TOKENS;
        uint4 keys[CHUNKS][2], values[LINES][4];
#pragma unroll
        for (int n = 0; n < 2 * CHUNKS; n++) {
            int token = first + quad + n % 2 * HALF_TILE;
            keys[n / 2][n % 2] = load_octet(page.keys + ((n / 2 * QUAD + place) * PAGE_TOKENS + token) * OCTET);
        }
#pragma unroll
        for (int n = 0; n < 4 * LINES; n++) {
            int token = first + min(2 * place + n % 2 + n % 4 / 2 * HALF_TILE, longest - 1 - start);
            values[n / 4][n % 4] = load_octet(page.values + token * WIDTH + n / 4 * LINE + quad * OCTET);
        }

        float parts[EXACT_TERMS][4] = {}, weights[4], fade[2];
#pragma unroll
        for (int n = 0; n < CHUNKS * EXACT_TERMS; n++) {
            int chunk = n / EXACT_TERMS, term = n % EXACT_TERMS;
            uint4 query = *(const uint4*) &desk.terms[term][quad][chunk * CHUNK + place * OCTET];
            multiply_add(parts[term], keys[chunk][0], keys[chunk][1], query);
        }
#pragma unroll
        for (int q = 0; q < 2; q++) {
            float scores[2];
            for (int half = 0; half < 2; half++) {
                int i = 2 * half + q, token = quad + half * HALF_TILE;
                float score = parts[0][i] + (parts[1][i] + parts[2][i]);
                if (SCALED) score *= __ldcg(page.key_scales + first + token);
                scores[half] = start + token < visible[q] ? score : MINUS_INFINITY;
            }
            float new_peak = fmaxf(peak[q], across_quads(fmaxf(scores[0], scores[1]), Max()));
            fade[q] = new_peak == peak[q] ? 1 : __expf(peak[q] - new_peak);
            peak[q] = new_peak;
            total[q] *= fade[q];
            for (int half = 0; half < 2; half++) {
                float value_scale = SCALED ? __ldcg(page.value_scales + first + quad + half * HALF_TILE) : 1;
                bool seen = scores[half] != MINUS_INFINITY;
                float weight = seen ? __expf(scores[half] - new_peak) : 0;
                total[q] += weight;
                weights[2 * half + q] = seen ? weight * value_scale : 0;
            }
        }
        add(values, weights, fade);
    }

    // Now the rows are elements of the head, and the sum is over tokens. The tensor cores truncate their sums, so those
    // start anew for each tile, with the smallest term.
    __device__ void add(uint4 (&values)[LINES][4], float* weights, const float* fade) {
        uint2 terms[EXACT_TERMS];
        for (uint2& term : terms) {
            term = {transposed(take_pair(weights[0], weights[1])), transposed(take_pair(weights[2], weights[3]))};
        }
#pragma unroll
        for (int n = 0; n < LINES * OCTET / 2; n++) {
            int line = n / (OCTET / 2), pair = n % (OCTET / 2);
            auto of = [&](int token) { return ((const unsigned*) &values[line][token])[pair]; };
            uint2 even = {__byte_perm(of(0), of(1), 0x5410), __byte_perm(of(2), of(3), 0x5410)};
            uint2 odd = {__byte_perm(of(0), of(1), 0x7632), __byte_perm(of(2), of(3), 0x7632)};
            float sums[4] = {};
            for (int term = EXACT_TERMS - 1; term >= 0; term--) multiply_add(sums, even, odd, terms[term]);
            for (int i = 0; i < 4; i++) weighted[line][pair][i] = weighted[line][pair][i] * fade[i % 2] + sums[i];
        }
    }

    __device__ void leave_on(Desk<WIDTH>& desk, int queries) const {
        int warp = threadIdx.x / WARP;
#pragma unroll
        for (int q = 0; q < 2; q++) {
            float warp_total = across_quads(total[q], Sum());
            if (2 * place + q >= queries) continue;
            desk.peak[warp][2 * place + q] = peak[q];
            desk.total[warp][2 * place + q] = warp_total;
#pragma unroll
            for (int n = 0; n < LINES * OCTET; n++) {
                int line = n / OCTET, i = n % OCTET;
                desk.weighted[warp][2 * place + q][line * LINE + quad * OCTET + i] = weighted[line][i / 2][i % 2 * 2 + q];
            }
        }
    }
};

// Up to a group of queries that read the same keys: some heads of some neighbouring rows of one sequence.
struct QueryGroup {
    int first_row, rows, first_head, heads, kv_head, sequence;

    __device__ int size() const { return rows * heads; }
    __device__ int row(int query) const { return first_row + query / heads; }
    __device__ int head(int query) const { return first_head + query % heads; }
};

// Where blocks leave their shares, as [row][gridDim.z][column], and count themselves. A count ends at zero again.
struct Meeting {
    Share* shares;
    unsigned* arrivals;

    // Every thread of `count` blocks must call it. The last block to come sees what the others wrote.
    __device__ bool is_last_of(int count) const {
        __threadfence();
        __syncthreads();
        unsigned* own = arrivals + blockIdx.x * gridDim.y + blockIdx.y;
        return __syncthreads_or(threadIdx.x == 0 && atomicInc(own, count - 1) == count - 1);
    }
};

// The block attends over share blockIdx.z of the tiles of tokens, which its warps take in turn.
template <int WIDTH>
__device__ void attend_group(QueryGroup group, Floats queries, KvRows rows, KvCache cache, Meeting meeting, Floats out) {
    __shared__ Desk<WIDTH> desk;
    RunningSoftmax<WIDTH> softmax;
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, size = cache.head_size;
    bool padding = group.sequence == PADDING;
    int tile = blockIdx.z * ATTENTION_WARPS + warp;
    auto page_of = [&](int n) {
        return padding ? 0 : rows.page_table(group.sequence, min(n * TILE / PAGE_TOKENS, rows.page_table.cols - 1));
    };
    int page = page_of(tile), visible[2];
    for (int q = 0; q < 2; q++) {
        int query = 2 * softmax.place + q;
        visible[q] = query < group.size() && !padding ? rows.visible(group.row(query)) : 0;
    }
    // A warp for each query.
    static_assert(ATTENTION_WARPS == GROUP);
#pragma unroll
    for (int i = 2 * lane; i < WIDTH; i += 2 * WARP) {
        const float* query = queries.row(group.row(warp)) + group.head(warp) * size;
        float pair[2];
        for (int j = 0; j < 2; j++) pair[j] = warp < group.size() && i + j < size ? query[i + j] * rsqrtf(size) : 0;
        for (auto& term : desk.terms) *(unsigned*) &term[warp][i] = take_pair(pair[0], pair[1]);
    }
    int longest = __reduce_max_sync(ALL_LANES, max(visible[0], visible[1]));
    int shares = min((longest - 1) / (SHARE_TILES * TILE) + 1, (int) gridDim.z);
    __syncthreads();
    if (blockIdx.z >= shares) return;

    for (; tile * TILE < longest; tile += shares * ATTENTION_WARPS) {
        int next_page = page_of(tile + shares * ATTENTION_WARPS);
        auto take = [&](auto head) { softmax.take(head, tile * TILE, visible, longest, desk); };
        cache.is_fp8 ? take(cache.at<fp8>(page, group.kv_head)) : take(cache.at<bf16>(page, group.kv_head));
        page = next_page;
    }
    softmax.leave_on(desk, group.size());
    __syncthreads();

    auto each_element = [&](auto visit) {
        for (int n = threadIdx.x; n < group.size() * WIDTH; n += blockDim.x) {
            int query = n / WIDTH, i = n % WIDTH, r = group.row(query), c = group.head(query) * size + i;
            if (i < size) visit(query, i, out(r, c), meeting.shares + r * gridDim.z * out.cols + c);
        }
    };
    each_element([&](int query, int i, float& result, Share* of_blocks) {
        Share share = merge<ATTENTION_WARPS>(ATTENTION_WARPS, [&](int w) {
            return Share{desk.peak[w][query], desk.total[w][query], desk.weighted[w][query][i]};
        });
        if (shares == 1) {
            result = share.result();
        } else {
            of_blocks[blockIdx.z * out.cols] = share;
        }
    });
    if (shares == 1 || !meeting.is_last_of(shares)) return;
    each_element([&](int, int, float& result, Share* of_blocks) {
        result = merge<MOST_SHARES>(shares, [&](int z) {
            const Share& share = of_blocks[z * out.cols];
            return Share{__ldcg(&share.peak), __ldcg(&share.total), __ldcg(&share.weighted)};
        }).result();
    });
}

// Only a guess, since the kernel before may still be writing the rows. A wrong address does no harm to a prefetch.
__device__ void prefetch_first_pages(KvRows rows, int row, KvCache cache, int kv_head) {
    int sequence = __ldcg(&rows.sequences(row)), visible = __ldcg(&rows.visible(row));
    int n = blockIdx.z * ATTENTION_WARPS + threadIdx.x / WARP;
    if (sequence < 0 || sequence >= rows.page_table.rows || n >= rows.page_table.cols || n * PAGE_TOKENS >= visible) return;
    const char* head = cache.head_at(__ldcg(&rows.page_table(sequence, n)), kv_head);
    constexpr int LINE_BYTES = LINE * sizeof(bf16);
    for (int i = threadIdx.x % WARP * LINE_BYTES; i < cache.head_bytes(); i += WARP * LINE_BYTES) prefetch(head + i);
}

// A block takes `block_rows` rows, and up to a group of the heads that share one head of keys. Which of the rows belong
// to one sequence is found here, because a recorded step must not depend on what its tensors hold.
template <int WIDTH>
__device__ void attend(Floats queries, KvRows rows, KvCache cache, int block_rows, Meeting meeting, Floats out) {
    int sharing = queries.cols / cache.head_size / cache.heads, parts = gridDim.y / cache.heads;
    int kv_head = blockIdx.y / parts, skipped = blockIdx.y % parts * GROUP;
    int row = blockIdx.x * block_rows, end = min(row + block_rows, queries.rows);
    if (block_rows == 1) prefetch_first_pages(rows, row, cache, kv_head);
    await_earlier_kernels();
    while (row < end) {
        QueryGroup group = {row, 1, kv_head * sharing + skipped, min(GROUP, sharing - skipped), kv_head, rows.sequences(row)};
        while (++row < end && rows.sequences(row) == group.sequence) group.rows++;
        attend_group<WIDTH>(group, queries, rows, cache, meeting, out);
    }
}

extern "C" __global__ void __launch_bounds__(ATTENTION_WARPS * WARP, 2)
attend_64(Floats queries, KvRows rows, KvCache cache, int block_rows, Share* shares, unsigned* arrivals, Floats out) {
    attend<64>(queries, rows, cache, block_rows, {shares, arrivals}, out);
}

extern "C" __global__ void __launch_bounds__(ATTENTION_WARPS * WARP, 2)
attend_128(Floats queries, KvRows rows, KvCache cache, int block_rows, Share* shares, unsigned* arrivals, Floats out) {
    attend<128>(queries, rows, cache, block_rows, {shares, arrivals}, out);
}
