// The tensor cores take bf16. So a float reaches them as terms: its rounded value, then what rounding lost, and so on.
#pragma once
#include "common.cuh"

// One instruction multiplies a tile of 16 rows, an upper and a lower half, by a group of 8 vectors.
constexpr int TILE = 16, HALF_TILE = TILE / 2, GROUP = 8;

// A quad of neighbouring lanes holds one row of each half and one vector. It loads a chunk of them, an octet a lane.
constexpr int QUAD = 4, CHUNK = QUAD * OCTET;

// Rounds two floats to a pair of bf16, and leaves in them what the rounding lost.
__device__ inline unsigned take_pair(float& first, float& second) {
    unsigned pair;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
    first -= first_of(pair);
    second -= second_of(pair);
    return pair;
}

// The lane at `place` in its quad gets the upper row times vectors 2 · place and 2 · place + 1, and then the lower row.
__device__ inline void multiply_add(float* sums, uint2 upper, uint2 lower, uint2 vector) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(vector.x), "r"(vector.y));
}

// A whole chunk. A sum does not care which elements a lane holds, so each has neighbours, unlike the documented layout.
__device__ inline void multiply_add(float* sums, uint4 upper, uint4 lower, uint4 vector) {
    multiply_add(sums, uint2{upper.x, upper.y}, uint2{lower.x, lower.y}, uint2{vector.x, vector.y});
    multiply_add(sums, uint2{upper.z, upper.w}, uint2{lower.z, lower.w}, uint2{vector.z, vector.w});
}

// Of an 8 × 8 matrix whose rows the quads hold, a pair in each lane.
__device__ inline unsigned transposed(unsigned pair) {
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(pair));
    return pair;
}
