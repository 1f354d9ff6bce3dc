// Products of up to 16 rows, where reading the weights is most of the cost. A norm before the product and a SwiGLU after
// it are part of the same kernel. A row's result does not depend on the rows beside it.
#include "common.cuh"
#include "products.cu"

constexpr int PRODUCT_WARPS = 8;

// One tensor-core instruction multiplies 16 rows of weights by a group of 8 rows of input.
constexpr int TILE_OUTPUTS = 16, GROUP_ROWS = 8;

// Four neighbouring lanes load a chunk of one row, an octet each. A warp has several chunks in flight, and the block's
// warps together cover a round of the inputs.
constexpr int QUAD = 4, CHUNK = QUAD * OCTET, IN_FLIGHT = 4, ROUND = PRODUCT_WARPS * IN_FLIGHT * CHUNK;

// Zeros past the row's end.
__device__ void load_octet(const float* row, int cols, int first, float* octet) {
    if ((unsigned long long) row % sizeof(float4) == 0 && first + OCTET <= cols) {
        float4 a = *(const float4*) (row + first), b = *(const float4*) (row + first + 4);
        octet[0] = a.x, octet[1] = a.y, octet[2] = a.z, octet[3] = a.w;
        octet[4] = b.x, octet[5] = b.y, octet[6] = b.z, octet[7] = b.w;
    } else {
#pragma unroll
        for (int i = 0; i < OCTET; i++) octet[i] = first + i < cols ? row[first + i] : 0;
    }
}

// Rounds two floats to a pair of bf16, and leaves in them what the rounding lost.
__device__ unsigned take_pair(float* two) {
    unsigned pair;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(two[1]), "f"(two[0]));
    two[0] -= first_of(pair);
    two[1] -= second_of(pair);
    return pair;
}

// A sum does not care which inputs a lane holds, so each takes four neighbours instead of the documented layout.
__device__ void multiply_add(float* sums, uint2 upper, uint2 lower, float* four) {
    for (int term = 0; term < 2; term++) {
        unsigned front = take_pair(four), back = take_pair(four + 2);
        asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
            : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
            : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(front), "r"(back));
    }
}

// A block makes 16 outputs of every row. When `gated`, they are 8 of the gate and the same 8 of up, which become 8.
template <int GROUPS>
__device__ void few_row_product(Floats x, Norm norm, Bf16s weights, Epilogue epilogue, bool gated, Floats out) {
    __shared__ float sums_of_warp[PRODUCT_WARPS][GROUPS * GROUP_ROWS][TILE_OUTPUTS + 1];
    constexpr int HALF = TILE_OUTPUTS / 2, SQUARES = TILE_OUTPUTS;
    int warp = threadIdx.x / WARP, quad = threadIdx.x % WARP / QUAD, place = threadIdx.x % QUAD;
    int first_col = blockIdx.x * (gated ? HALF : TILE_OUTPUTS), lower_offset = gated ? out.cols : HALF;
    const bf16* upper_row = weights.row(min(first_col + quad, weights.rows - 1));
    const bf16* lower_row = weights.row(min(first_col + quad + lower_offset, weights.rows - 1));

    uint4 upper[IN_FLIGHT], lower[IN_FLIGHT];
    auto load_weights = [&](int start) {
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
#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
            int r = group * GROUP_ROWS + quad;
            float inputs[IN_FLIGHT][OCTET] = {};
            if (r < x.rows) {
#pragma unroll
                for (int i = 0; i < IN_FLIGHT; i++) {
                    load_octet(x.row(r), x.cols, start + i * CHUNK + place * OCTET, inputs[i]);
                }
            }
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++) {
                if (norm.gain.data) {
                    float gains[OCTET];
                    load_octet(norm.gain.data, x.cols, start + i * CHUNK + place * OCTET, gains);
#pragma unroll
                    for (int j = 0; j < OCTET; j++) {
                        squares[group] += inputs[i][j] * inputs[i][j];
                        inputs[i][j] *= gains[j];
                    }
                }
                multiply_add(sums[group], {upper[i].x, upper[i].y}, {lower[i].x, lower[i].y}, inputs[i]);
                multiply_add(sums[group], {upper[i].z, upper[i].w}, {lower[i].z, lower[i].w}, inputs[i] + 4);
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
