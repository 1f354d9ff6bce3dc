// Products of up to 8 rows, where reading the weights is most of the cost. A norm before the product and a SwiGLU after
// it are part of the same kernel. A row's result does not depend on the rows beside it. Rows of input are whole octets,
// aligned to 16 bytes.
#include "products.cu"
#include "tensor_cores.cuh"

// A warp has a slice of the inputs in flight, and the block's warps together cover a round.
constexpr int IN_FLIGHT = 4, SLICE = IN_FLIGHT * CHUNK, ROUND = PRODUCT_WARPS * SLICE;

// A warp's slice of the rows, as terms. The spare chunk keeps neighbouring rows in different banks.
using Staged = bf16[GROUP][TERMS * SLICE + CHUNK];

// Each lane brings four inputs of every row, from column `first`. With gains, it adds their squares to `squares`.
template <int ROWS>
__device__ void stage(Floats x, int first, const float4* gains, float* squares, Staged& to) {
    float4 inputs[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) inputs[r] = load_four(x.row(r) + first, r < x.rows && first < x.cols);
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        float4 in = inputs[r];
        if (gains) squares[r] += apply_gains(in, *gains);
        for (int term = 0; term < TERMS; term++) {
            *(uint2*) &to[r][term * SLICE + first % SLICE] = {take_pair(in.x, in.y), take_pair(in.z, in.w)};
        }
    }
}

// A block makes a tile of outputs for up to ROWS rows. When `gated`, they are 8 of the gate and the same 8 of up, which
// become 8.
template <int ROWS, bool NORMED>
__device__ void few_row_product(
        Floats x, Norm norm, Bf16s weights, Epilogue epilogue, bool gated, Floats out, Staged* staged) {
    constexpr int SQUARES = TILE;
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, quad = lane / QUAD, place = lane % QUAD;
    int first_col = blockIdx.x * (gated ? HALF_TILE : TILE), lower_offset = gated ? out.cols : HALF_TILE;
    const bf16* upper_row = weights.row(min(first_col + quad, weights.rows - 1));
    const bf16* lower_row = weights.row(min(first_col + quad + lower_offset, weights.rows - 1));

    uint4 upper[IN_FLIGHT], lower[IN_FLIGHT];
    float4 gains;
    auto load_weights = [&](int start) {
        if (NORMED) gains = load_four(norm.gain.data + start + 4 * lane, start + 4 * lane < x.cols);
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            int k = start + i * CHUNK + place * OCTET;
            upper[i] = k < weights.cols ? __ldcg((const uint4*) (upper_row + k)) : uint4{};
            lower[i] = k < weights.cols ? __ldcg((const uint4*) (lower_row + k)) : uint4{};
        }
    };
    int start = warp * SLICE;
    load_weights(start);
#pragma unroll 1
    for (int k = start + ROUND + place * CHUNK; k < weights.cols; k += ROUND) {
        prefetch(upper_row + k);
        prefetch(lower_row + k);
    }
    await_earlier_kernels();

    // Rows past the last are whatever shared memory held. They reach no other row's sums.
    float sums[TERMS][4] = {}, squares[ROWS] = {};
    while (start < weights.cols) {
        stage<ROWS>(x, start + 4 * lane, NORMED ? &gains : nullptr, squares, staged[warp]);
        __syncwarp();
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            for (int term = 0; term < TERMS; term++) {
                uint4 in = *(uint4*) &staged[warp][quad][term * SLICE + i * CHUNK + place * OCTET];
                multiply_add(sums[term], upper[i], lower[i], in);
            }
        }
        __syncwarp();
        start += ROUND;
        if (start < weights.cols) load_weights(start);
    }

    // Each warp leaves its sums where its inputs were, as [row][output], with the row's squares last.
    auto sums_of = [&](int w) { return (float(*)[TILE + 1]) staged[w]; };
    for (int i = 0; i < 4; i++) sums_of(warp)[2 * place + i % 2][quad + i / 2 * HALF_TILE] = sums[0][i] + sums[1][i];
    if (NORMED) {
        float own = 0;
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            float all = warp_reduce(squares[r], Sum());
            own = lane == r ? all : own;
        }
        if (lane < ROWS) sums_of(warp)[lane][SQUARES] = own;
    }
    __syncthreads();

    int r = threadIdx.x / TILE, i = threadIdx.x % TILE, c = first_col + i;
    if (r >= x.rows || c >= out.cols || (gated && i >= HALF_TILE)) return;
    auto total = [&](int column) {
        float sum = 0;
        for (int w = 0; w < PRODUCT_WARPS; w++) sum += sums_of(w)[r][column];
        return sum;
    };
    // The norm's scale is one number for a row, so it can wait until after the product.
    float scale = NORMED ? norm.scale(total(SQUARES), x.cols) : 1;
    float value = epilogue(scale * total(i), r, c);
    out(r, c) = gated ? silu(value) * epilogue.biased(scale * total(i + HALF_TILE), c + out.cols) : value;
}

template <int ROWS>
__device__ void product(Floats x, Norm norm, Bf16s weights, Epilogue epilogue, bool gated, Floats out) {
    __shared__ __align__(16) Staged staged[PRODUCT_WARPS];
    if (norm.gain.data) {
        few_row_product<ROWS, true>(x, norm, weights, epilogue, gated, out, staged);
    } else {
        few_row_product<ROWS, false>(x, norm, weights, epilogue, gated, out, staged);
    }
}

// Room for a third block on each multiprocessor would spill registers, which costs more than it gains.
extern "C" __global__ void __launch_bounds__(PRODUCT_WARPS * WARP, 2)
product_of_2(Floats x, Norm norm, Bf16s weights, Epilogue epilogue, int gated, Floats out) {
    product<2>(x, norm, weights, epilogue, gated, out);
}

extern "C" __global__ void __launch_bounds__(PRODUCT_WARPS * WARP, 2)
product_of_8(Floats x, Norm norm, Bf16s weights, Epilogue epilogue, int gated, Floats out) {
    product<GROUP>(x, norm, weights, epilogue, gated, out);
}
