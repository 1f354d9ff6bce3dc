// Operations on a codec's ids. Sources are compiled as one, in the order of their names, so sampling.cu comes first.
#include "common.cuh"

// Shapes.MOST_CODES and Shapes.MOST_ROLLED follow from these.
constexpr int CODE_THREADS = 512, CODES_EACH = 8;

// A score and its id in one number that orders as the score does, and puts the lower id of equals above.
__device__ unsigned long long ranked_code(float score, int id) {
    unsigned bits = __float_as_uint(score + 0.0f);
    return (unsigned long long) (bits >> 31 ? ~bits : bits | 0x80000000u) << 32 | ~(unsigned) id;
}

// The rule of TopK.java, with one block for each row. Logits and noise stay in registers. As with top-p there is no
// sort: a winner outside the top k rules out all that are no likelier, and the rest draw again with the same noise.
extern "C" __global__ void __launch_bounds__(CODE_THREADS)
draw_code(Floats logits, int k, float temperature, float penalty, Ints keys, Ints seen, int offset, Ints out) {
    await_earlier_kernels();
    __shared__ float winning_logit;
    int r = blockIdx.x;
    unsigned key = keys(r);
    float logit[CODES_EACH];
    unsigned long long rank[CODES_EACH];
#pragma unroll
    for (int i = 0; i < CODES_EACH; i++) {
        int id = i * CODE_THREADS + threadIdx.x;
        logit[i] = MINUS_INFINITY;
        rank[i] = 0;
        if (id < logits.cols) {
            float value = logits(r, id);
            if (seen.data && seen(r, id / 32) >> id % 32 & 1) value = value < 0 ? value * penalty : value / penalty;
            logit[i] = value;
            rank[i] = ranked_code(temperature == 0 ? value : value / temperature + noise(key, id), id);
        }
    }

    // It stays 0 if no logit is above minus infinity, so that even a row of NaNs gives an id that can be embedded.
    int winner = 0;
    float floor = MINUS_INFINITY;
    while (true) {
        unsigned long long own = 0;
#pragma unroll
        for (int i = 0; i < CODES_EACH; i++) own = logit[i] > floor && rank[i] > own ? rank[i] : own;
        auto best = block_reduce(own, [](unsigned long long a, unsigned long long b) { return a > b ? a : b; });
        if (best == 0) break;
        winner = ~(unsigned) best;
        if (temperature == 0) break;
#pragma unroll
        for (int i = 0; i < CODES_EACH; i++) {
            if (rank[i] == best) winning_logit = logit[i];
        }
        __syncthreads();
        floor = winning_logit;
        int above = 0;
#pragma unroll
        for (int i = 0; i < CODES_EACH; i++) above += logit[i] > floor;
        if (block_reduce(above, [](int a, int b) { return a + b; }) < k) break;
    }
    if (threadIdx.x == 0) {
        out(r) = offset + winner;
        if (seen.data) seen(r, winner / 32) |= 1u << winner % 32;
    }
}

// One thread for each element of x.
extern "C" __global__ void add_embeddings(Bf16s table, Ints ids, Floats x) {
    await_earlier_kernels();
    for_own_element(x.rows, x.cols, [&](int r, int c) {
        float sum = x(r, c);
#pragma unroll 16
        for (int i = 0; i < ids.cols; i++) {
            int id = ids(r, i);
            sum += id >= 0 ? to_float(table(id, c)) : 0;
        }
        x(r, c) = sum;
    });
}

// One block for each row, and one thread for each element.
extern "C" __global__ void __launch_bounds__(1024) roll(Ints x, int by) {
    await_earlier_kernels();
    int c = threadIdx.x;
    int value = c < x.cols ? x(blockIdx.x, (c + by) % x.cols) : 0;
    __syncthreads();
    if (c < x.cols) x(blockIdx.x, c) = value;
}
