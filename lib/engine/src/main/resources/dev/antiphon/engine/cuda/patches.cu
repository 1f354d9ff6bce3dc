// Convolutions, and products of more rows than few_rows.cu takes, in one kernel with the norm before and the SwiGLU
// after. Each lane loads its own part of both operands straight into registers. Rows of input are whole octets, aligned
// to 16 bytes.
#include "products.cu"
#include "tensor_cores.cuh"

struct Octet {
    float4 low, high;

    __device__ static Octet at(const float* from, bool exists) {
        return {load_four(from, exists), load_four(from + 4, exists)};
    }

    // Rounds it to bf16, and keeps what the rounding lost.
    __device__ uint4 take_term() {
        return {take_pair(low.x, low.y), take_pair(low.z, low.w), take_pair(high.x, high.y), take_pair(high.z, high.w)};
    }
};

// A warp makes TILES tiles of outputs for GROUPS groups of rows, with DEPTH chunks in flight. `splits` warps share such
// a patch and take its chunks in turn, and the block's other warps have the rows below. When `gated`, the lower half of
// a patch's outputs are the same ones of up as the upper half are of the gate.
template <int GROUPS, int TILES, int DEPTH>
struct Patch {
    static constexpr int ROWS = GROUPS * GROUP, OUTPUTS = TILES * TILE, HALF = OUTPUTS / 2;

    // Each warp's sums as [row][output], with the row's squares last.
    using Sums = float[PRODUCT_WARPS][ROWS][OUTPUTS + 1];

    Floats out;
    bool gated;
    int splits;
    int first_row = blockIdx.y * (PRODUCT_WARPS / splits) * ROWS, first_col = blockIdx.x * (gated ? HALF : OUTPUTS);

    template <bool NORMED>
    __device__ void multiply(Floats x, Taps taps, Norm norm, Bf16s weights, Sums& shared) const {
        int warp = threadIdx.x / WARP, quad = threadIdx.x % WARP / QUAD, place = threadIdx.x % QUAD;
        int own_row = first_row + warp / splits * ROWS + quad, step = splits * CHUNK;
        const bf16* rows[2 * TILES];
#pragma unroll
        for (int n = 0; n < 2 * TILES; n++) {
            int output = first_col + n / 2 * HALF_TILE + quad + n % 2 * (gated ? out.cols : HALF);
            rows[n] = weights.row(min(output, weights.rows - 1));
        }
        uint4 octets[DEPTH][2 * TILES];
        auto load_weights = [&](int start) {
#pragma unroll
            for (int i = 0; i < DEPTH; i++) {
                int k = start + i * step + place * OCTET;
                for (int n = 0; n < 2 * TILES; n++) {
                    octets[i][n] = k < weights.cols ? __ldg((const uint4*) (rows[n] + k)) : uint4{};
                }
            }
        };
        int start = warp % splits * CHUNK;
        load_weights(start);
        if (blockIdx.y == 0) {
#pragma unroll 1
            for (int k = DEPTH * step + (warp * QUAD + place) * LINE; k < weights.cols; k += PRODUCT_WARPS * QUAD * LINE) {
                for (const bf16* row : rows) prefetch(row + k);
            }
        }
        await_earlier_kernels();

        float sums[GROUPS][TILES][4] = {}, squares[GROUPS] = {};
        while (start < weights.cols) {
            Octet inputs[DEPTH][GROUPS];
#pragma unroll
            for (int i = 0; i < DEPTH; i++) {
                int k = start + i * step + place * OCTET, tap = taps.count == 1 ? 0 : k / x.cols;
                for (int group = 0; group < GROUPS; group++) {
                    int from = (own_row + group * GROUP) * taps.stride + tap * taps.dilation - taps.padding;
                    bool exists = k < weights.cols && from >= 0 && from < x.rows;
                    inputs[i][group] = Octet::at(x.row(from) + k - tap * x.cols, exists);
                }
            }
#pragma unroll
            for (int i = 0; i < DEPTH; i++) {
                int k = start + i * step + place * OCTET;
                Octet gains = Octet::at(norm.gain.data + k, NORMED && k < weights.cols);
#pragma unroll
                for (int group = 0; group < GROUPS; group++) {
                    Octet& in = inputs[i][group];
                    if (NORMED) squares[group] += apply_gains(in.low, gains.low) + apply_gains(in.high, gains.high);
#pragma unroll
                    for (int n = 0; n < TERMS; n++) {
                        uint4 term = in.take_term();
                        for (int t = 0; t < TILES; t++) {
                            multiply_add(sums[group][t], octets[i][2 * t], octets[i][2 * t + 1], term);
                        }
                    }
                }
            }
            start += DEPTH * step;
            if (start < weights.cols) load_weights(start);
        }

#pragma unroll
        for (int group = 0; group < GROUPS; group++) {
            auto own = shared[warp] + group * GROUP;
#pragma unroll
            for (int n = 0; n < 4 * TILES; n++) {
                own[2 * place + n % 2][n / 4 * HALF_TILE + quad + n % 4 / 2 * HALF] = sums[group][n / 4][n % 4];
            }
            if (NORMED) {
                for (int lanes = 1; lanes < QUAD; lanes *= 2) {
                    squares[group] += __shfl_xor_sync(ALL_LANES, squares[group], lanes);
                }
                if (place == 0) own[quad][OUTPUTS] = squares[group];
            }
        }
    }

    // A thread has several outputs in hand before it stores any, so that their residuals are loaded together.
    __device__ void finish(Norm norm, int inputs, Epilogue epilogue, const Sums& shared) const {
        constexpr int ROWS_AT_ONCE = PRODUCT_WARPS * WARP / OUTPUTS, EACH = (ROWS - 1) / ROWS_AT_ONCE + 1;
        int i = threadIdx.x % OUTPUTS, c = first_col + i;
        int rows = min(PRODUCT_WARPS / splits * ROWS, out.rows - first_row);
        if (c >= out.cols || (gated && i >= HALF)) return;
#pragma unroll 1
        for (int first = threadIdx.x / OUTPUTS; first < rows; first += EACH * ROWS_AT_ONCE) {
            float residuals[EACH];
#pragma unroll
            for (int n = 0; n < EACH; n++) {
                int r = first + n * ROWS_AT_ONCE;
                residuals[n] = r < rows ? epilogue.residual_at(first_row + r, c) : 0;
            }
#pragma unroll
            for (int n = 0; n < EACH; n++) {
                int r = first + n * ROWS_AT_ONCE;
                if (r >= rows) break;
                auto total = [&](int column) {
                    float sum = 0;
#pragma unroll
                    for (int w = 0; w < PRODUCT_WARPS; w++) {
                        if (w < splits) sum += shared[r / ROWS * splits + w][r % ROWS][column];
                    }
                    return sum;
                };
                // The norm's scale is one number for a row, so it can wait until after the product.
                float scale = norm.gain.data ? norm.scale(total(OUTPUTS), inputs) : 1;
                float value = epilogue.activate(epilogue.biased(scale * total(i), c)) + residuals[n];
                out(first_row + r, c) = gated ? silu(value) * epilogue.biased(scale * total(i + HALF), c + out.cols) : value;
            }
        }
    }

    __device__ void make(Floats x, Taps taps, Norm norm, Bf16s weights, Epilogue epilogue) const {
        __shared__ Sums shared;
        norm.gain.data ? multiply<true>(x, taps, norm, weights, shared) : multiply<false>(x, taps, norm, weights, shared);
        __syncthreads();
        finish(norm, x.cols, epilogue, shared);
    }
};

// Each has as many chunks in flight as fit in the registers of two blocks.
extern "C" __global__ void __launch_bounds__(PRODUCT_WARPS * WARP, 2)
patch_8_by_16(Floats x, Taps taps, Norm norm, Bf16s weights, Epilogue epilogue, int gated, int splits, Floats out) {
    Patch<1, 1, 4>{out, gated != 0, splits}.make(x, taps, norm, weights, epilogue);
}

extern "C" __global__ void __launch_bounds__(PRODUCT_WARPS * WARP, 2)
patch_16_by_32(Floats x, Taps taps, Norm norm, Bf16s weights, Epilogue epilogue, int gated, int splits, Floats out) {
    Patch<2, 2, 2>{out, gated != 0, splits}.make(x, taps, norm, weights, epilogue);
}

extern "C" __global__ void __launch_bounds__(PRODUCT_WARPS * WARP, 2)
patch_16_by_64(Floats x, Taps taps, Norm norm, Bf16s weights, Epilogue epilogue, int gated, int splits, Floats out) {
    Patch<2, 4, 1>{out, gated != 0, splits}.make(x, taps, norm, weights, epilogue);
}
