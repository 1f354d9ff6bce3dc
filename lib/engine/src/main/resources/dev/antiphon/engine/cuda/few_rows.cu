// Products of up to 16 rows, where reading the weights is most of the cost. A norm before the product and a SwiGLU after
// it are part of the same kernel. A row's result does not depend on the rows beside it. Rows of input
// are whole octets, aligned to 16 bytes.
#include "common.cuh"
#include "products.cu"

constexpr int PRODUCT_WARPS = 8;

// One tensor-core instruction multiplies 16 rows of weights by a group of 8 rows of input.
constexpr int TILE_OUTPUTS = 16, GROUP_ROWS = 8;

// Four neighbouring lanes load a chunk of one row of weights, an octet each. A warp has a slice of the inputs in flight,
// and the block's warps together cover a round.
constexpr int QUAD = 4, CHUNK = QUAD * OCTET, IN_FLIGHT = 4, SLICE = IN_FLIGHT * CHUNK, ROUND = PRODUCT_WARPS * SLICE;

// As in `unfold`, an input is two bf16 terms: its rounded value, and what rounding lost.
constexpr int TERMS = 2;

__device__ float4 load_four(const float* from, bool exists) { return exists ? *(const float4*) from : float4{}; }

// Rounds two floats to a pair of bf16, and leaves in them what the rounding lost.
__device__ unsigned take_pair(float& first, float& second) {
    unsigned pair;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
    first -= first_of(pair);
    second -= second_of(pair);
    return pair;
}

// A sum does not care which inputs a lane holds, so each takes four neighbours instead of the documented layout.
__device__ void multiply_add(float* sums, uint2 upper, uint2 lower, uint2 inputs) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(inputs.x), "r"(inputs.y));
}

// A warp's slice of a group of rows, as terms. The spare chunk keeps neighbouring rows in different banks.
using Staged = bf16[GROUP_ROWS][TERMS * SLICE + CHUNK];

// Each lane brings four inputs of every row, from column `first`. With gains, it adds their squares to `squares`.
template <int ROWS>
__device__ void stage(Floats x, int first_row, int first, const float4* gains, float* squares, Staged& to) {
    float4 inputs[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        inputs[r] = load_four(x.row(first_row + r) + first, first_row + r < x.rows && first < x.cols);
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        float4 in = inputs[r];
        if (gains) {
            squares[r] += in.x * in.x + in.y * in.y + in.z * in.z + in.w * in.w;
            in = {in.x * gains->x, in.y * gains->y, in.z * gains->z, in.w * gains->w};
        }
        for (int term = 0; term < TERMS; term++) {
            *(uint2*) &to[r][term * SLICE + first % SLICE] = {take_pair(in.x, in.y), take_pair(in.z, in.w)};
        }
    }
}

// A block makes 16 outputs of every row. When `gated`, they are 8 of the gate and the same 8 of up, which become 8.
// It takes up to ROWS rows in each group.
template <int GROUPS, int ROWS, bool NORMED>
__device__ void few_row_product(
        Floats x, Norm norm, Bf16s weights, Epilogue epilogue, bool gated, Floats out, Staged* staged) {
    constexpr int HALF = TILE_OUTPUTS / 2, SQUARES = TILE_OUTPUTS;
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, quad = lane / QUAD, place = lane % QUAD;
    int first_col = blockIdx.x * (gated ? HALF : TILE_OUTPUTS), lower_offset = gated ? out.cols : HALF;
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
    float sums[GROUPS][TERMS][4] = {}, squares[GROUPS][ROWS] = {};
    while (start < weights.cols) {
#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
            stage<ROWS>(x, group * ROWS, start + 4 * lane, NORMED ? &gains : nullptr, squares[group], staged[warp]);
            __syncwarp();
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++) {
                for (int term = 0; term < TERMS; term++) {
                    uint4 in = *(uint4*) &staged[warp][quad][term * SLICE + i * CHUNK + place * OCTET];
                    multiply_add(sums[group][term], {upper[i].x, upper[i].y}, {lower[i].x, lower[i].y}, {in.x, in.y});
                    multiply_add(sums[group][term], {upper[i].z, upper[i].w}, {lower[i].z, lower[i].w}, {in.z, in.w});
                }
            }
            __syncwarp();
        }
        start += ROUND;
        if (start < weights.cols) load_weights(start);
    }

    // Each warp leaves its sums where its inputs were, as [row][output], with the row's squares last.
    auto sums_of = [&](int w) { return (float(*)[TILE_OUTPUTS + 1]) staged[w]; };
#pragma unroll
    for (int group = 0; group < GROUPS; group++) {
        auto rows = sums_of(warp) + group * GROUP_ROWS;
        for (int i = 0; i < 4; i++) {
            rows[2 * place + i % 2][quad + i / 2 * HALF] = sums[group][0][i] + sums[group][1][i];
        }
        if (NORMED) {
            float own = 0;
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                float all = warp_reduce(squares[group][r], Sum());
                own = lane == r ? all : own;
            }
            if (lane < ROWS) rows[lane][SQUARES] = own;
        }
    }
    __syncthreads();

    int r = threadIdx.x / TILE_OUTPUTS, i = threadIdx.x % TILE_OUTPUTS, c = first_col + i;
    if (r >= x.rows || c >= out.cols || (gated && i >= HALF)) return;
    auto total = [&](int column) {
        float sum = 0;
        for (int w = 0; w < PRODUCT_WARPS; w++) sum += sums_of(w)[r][column];
        return sum;
    };
    // The norm's scale is one number for a row, so it can wait until after the product.
    float scale = NORMED ? norm.scale(total(SQUARES), x.cols) : 1;
    float value = epilogue(scale * total(i), r, c);
    out(r, c) = gated ? silu(value) * epilogue(scale * total(i + HALF), r, c + out.cols) : value;
}

template <int GROUPS, int ROWS>
__device__ void product(Floats x, Norm norm, Bf16s weights, Epilogue epilogue, bool gated, Floats out) {
    __shared__ __align__(16) Staged staged[PRODUCT_WARPS];
    if (norm.gain.data) {
        few_row_product<GROUPS, ROWS, true>(x, norm, weights, epilogue, gated, out, staged);
    } else {
        few_row_product<GROUPS, ROWS, false>(x, norm, weights, epilogue, gated, out, staged);
    }
}

// Room for a third block on each multiprocessor would spill registers, which costs more than it gains.
extern "C" __global__ void __launch_bounds__(PRODUCT_WARPS * WARP, 2)
product_of_2(Floats x, Norm norm, Bf16s weights, Epilogue epilogue, int gated, Floats out) {
    product<1, 2>(x, norm, weights, epilogue, gated, out);
}

extern "C" __global__ void __launch_bounds__(PRODUCT_WARPS * WARP, 2)
product_of_8(Floats x, Norm norm, Bf16s weights, Epilogue epilogue, int gated, Floats out) {
    product<1, GROUP_ROWS>(x, norm, weights, epilogue, gated, out);
}

extern "C" __global__ void __launch_bounds__(PRODUCT_WARPS * WARP, 2)
product_of_16(Floats x, Norm norm, Bf16s weights, Epilogue epilogue, int gated, Floats out) {
    product<2, GROUP_ROWS>(x, norm, weights, epilogue, gated, out);
}
