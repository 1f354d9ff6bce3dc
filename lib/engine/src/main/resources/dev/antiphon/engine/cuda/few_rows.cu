// Products of up to 16 rows, where reading the weights is most of the cost. A norm before the product and a SwiGLU after
// it are part of the same kernel. A row's result does not depend on the rows beside it. Rows of input
// are whole octets, aligned to 16 bytes.
#include "common.cuh"
#include "products.cu"

constexpr int PRODUCT_WARPS = 8;

// One tensor-core instruction multiplies 16 rows of weights by a group of 8 rows of input.
constexpr int TILE_OUTPUTS = 16, GROUP_ROWS = 8;

// Four neighbouring lanes load a chunk of one row, an octet each. A warp has several chunks in flight, and the block's
// warps together cover a round of the inputs.
constexpr int QUAD = 4, CHUNK = QUAD * OCTET, IN_FLIGHT = 4, ROUND = PRODUCT_WARPS * IN_FLIGHT * CHUNK;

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
__device__ void multiply_add(float* sums, uint2 upper, uint2 lower, float4 four) {
    for (int term = 0; term < 2; term++) {
        unsigned front = take_pair(four.x, four.y), back = take_pair(four.z, four.w);
        asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
            : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(front), "r"(back));
    }
}

// A block makes 16 outputs of every row. When `gated`, they are 8 of the gate and the same 8 of up, which become 8.
template <int GROUPS>
__device__ void few_row_product(Floats x, Norm norm, Bf16s weights, Epilogue epilogue, bool gated, Floats out) {
    __shared__ float sums_of_warp[PRODUCT_WARPS][GROUPS * GROUP_ROWS][TILE_OUTPUTS + 1];
    __shared__ float4 gains[PRODUCT_WARPS][WARP];
    constexpr int HALF = TILE_OUTPUTS / 2, SQUARES = TILE_OUTPUTS;
    int warp = threadIdx.x / WARP, quad = threadIdx.x % WARP / QUAD, place = threadIdx.x % QUAD;
    int first_col = blockIdx.x * (gated ? HALF : TILE_OUTPUTS), lower_offset = gated ? out.cols : HALF;
    const bf16* upper_row = weights.row(min(first_col + quad, weights.rows - 1));
    const bf16* lower_row = weights.row(min(first_col + quad + lower_offset, weights.rows - 1));

    uint4 upper[IN_FLIGHT], lower[IN_FLIGHT];
    float4 own_gains;
    auto load_weights = [&](int start) {
        int first_gain = start + threadIdx.x % WARP * 4;
        own_gains = load_four(norm.gain.data + first_gain, norm.gain.data && first_gain < x.cols);
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            int k = start + i * CHUNK + place * OCTET;
            upper[i] = k < weights.cols ? __ldcg((const uint4*) (upper_row + k)) : uint4{};
            lower[i] = k < weights.cols ? __ldcg((const uint4*) (lower_row + k)) : uint4{};
        }
    };
    int start = warp * IN_FLIGHT * CHUNK;
    load_weights(start);
    for (int k = start + ROUND + place * CHUNK; k < weights.cols; k += ROUND) {
        prefetch(upper_row + k);
        prefetch(lower_row + k);
    }
    await_earlier_kernels();

    float sums[GROUPS][4] = {}, squares[GROUPS] = {};
    while (start < weights.cols) {
        __syncwarp();
        gains[warp][threadIdx.x % WARP] = own_gains;
        __syncwarp();
#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
            int r = group * GROUP_ROWS + quad;
            float4 inputs[2 * IN_FLIGHT];
            auto offset = [&](int i) { return i / 2 * CHUNK + place * OCTET + i % 2 * 4; };
#pragma unroll
            for (int i = 0; i < 2 * IN_FLIGHT; i++) {
                inputs[i] = load_four(x.row(r) + start + offset(i), r < x.rows && start + offset(i) < x.cols);
            }
#pragma unroll
            for (int i = 0; i < 2 * IN_FLIGHT; i++) {
                float4 in = inputs[i];
                if (norm.gain.data) {
                    float4 gain = gains[warp][offset(i) / 4];
                    squares[group] += in.x * in.x + in.y * in.y + in.z * in.z + in.w * in.w;
                    in = {in.x * gain.x, in.y * gain.y, in.z * gain.z, in.w * gain.w};
                }
                auto half = [&](uint4 octet) { return i % 2 == 0 ? uint2{octet.x, octet.y} : uint2{octet.z, octet.w}; };
                multiply_add(sums[group], half(upper[i / 2]), half(lower[i / 2]), in);
            }
        }
        start += ROUND;
        if (start < weights.cols) load_weights(start);
    }

#pragma unroll
    for (int group = 0; group < GROUPS; group++) {
        auto rows = sums_of_warp[warp] + group * GROUP_ROWS;
        for (int i = 0; i < 4; i++) rows[2 * place + i % 2][quad + i / 2 * HALF] = sums[group][i];
        for (int distance = 1; distance < QUAD; distance *= 2) {
            squares[group] += __shfl_xor_sync(ALL_LANES, squares[group], distance);
        }
        if (place == 0) rows[quad][SQUARES] = squares[group];
    }
    __syncthreads();

    int r = threadIdx.x / TILE_OUTPUTS, i = threadIdx.x % TILE_OUTPUTS, c = first_col + i;
    if (r >= x.rows || c >= out.cols || (gated && i >= HALF)) return;
    auto total = [&](int column) {
        float sum = 0;
        for (int w = 0; w < PRODUCT_WARPS; w++) sum += sums_of_warp[w][r][column];
        return sum;
    };
    // The norm's scale is one number for a row, so it can wait until after the product.
    float scale = norm.gain.data ? norm.scale(total(SQUARES), x.cols) : 1;
    float value = epilogue(scale * total(i), r, c);
    out(r, c) = gated ? silu(value) * epilogue(scale * total(i + HALF), r, c + out.cols) : value;
}

extern "C" __global__ void __launch_bounds__(PRODUCT_WARPS * WARP, 3)
product_of_8(Floats x, Norm norm, Bf16s weights, Epilogue epilogue, int gated, Floats out) {
    few_row_product<1>(x, norm, weights, epilogue, gated, out);
}

extern "C" __global__ void __launch_bounds__(PRODUCT_WARPS * WARP, 2)
product_of_16(Floats x, Norm norm, Bf16s weights, Epilogue epilogue, int gated, Floats out) {
    few_row_product<2>(x, norm, weights, epilogue, gated, out);
}
