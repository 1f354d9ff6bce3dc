// The rule of Sampling.java, with one block for each row.
#include "common.cuh"

__device__ unsigned mix(unsigned h) {
    h = (h ^ (h >> 16)) * 0x85ebca6bu;
    h = (h ^ (h >> 13)) * 0xc2b2ae35u;
    return h ^ (h >> 16);
}

__device__ float noise(unsigned key, int token) {
    float uniform = ((mix(key ^ mix(token)) >> 9) + 0.5f) * 0x1p-23f;
    return -logf(-logf(uniform));
}

// The token with the best score(token, logit), and the lowest of equals. It is 0 if no score is above minus infinity,
// so that even a row of NaNs gives a token that can be embedded.
template <typename Score>
__device__ int best_token(const float* logits, int count, Score score) {
    float best = MINUS_INFINITY;
    int winner = 0;
#pragma unroll 8
    for (int token = threadIdx.x; token < count; token += blockDim.x) {
        float value = score(token, logits[token]);
        if (value > best) {
            best = value;
            winner = token;
        }
    }
    bool leads = best == block_reduce(best, Max());
    return block_reduce(leads ? winner : count, [](int a, int b) { return min(a, b); });
}

// The probability, not normalised, of the tokens whose logits are above `floor`.
__device__ float mass_above(const float* logits, int count, float floor, float peak, float temperature) {
    float mass = 0;
#pragma unroll 8
    for (int token = threadIdx.x; token < count; token += blockDim.x) {
        mass += logits[token] > floor ? __expf((logits[token] - peak) / temperature) : 0;
    }
    return block_reduce(mass, Sum());
}

// Top-p needs no sort. If the winner of a draw is not eligible, then neither is any token with a logit as small, so the
// draw is repeated with the same noise among those above it. Each round halves the mass on average.
__device__ int draw(const float* logits, int count, float temperature, float top_p, unsigned key) {
    int likeliest = best_token(logits, count, [](int, float logit) { return logit; });
    if (temperature == 0) return likeliest;

    float peak = logits[likeliest], floor = MINUS_INFINITY;
    float limit = top_p * mass_above(logits, count, floor, peak, temperature);
    while (true) {
        int winner = best_token(logits, count, [&](int token, float logit) {
            return logit > floor ? logit / temperature + noise(key, token) : MINUS_INFINITY;
        });
        if (!(logits[winner] > floor)) return likeliest;
        floor = logits[winner];
        if (top_p >= 1 || mass_above(logits, count, floor, peak, temperature) < limit) return winner;
    }
}

extern "C" __global__ void __launch_bounds__(1024) sample(Floats logits, Floats settings, Ints keys, Ints out) {
    await_earlier_kernels();
    int r = blockIdx.x;
    int token = draw(logits.row(r), logits.cols, settings(r, 0), settings(r, 1), keys(r));
    if (threadIdx.x == 0) out(r) = token;
}

// One block for each of `rows`. Each round finds the best of the tokens that rank after the one before.
extern "C" __global__ void __launch_bounds__(1024) logprobs(Floats logits, Ints drawn, Ints rows, Ints tokens, Floats out) {
    await_earlier_kernels();
    int i = blockIdx.x, count = logits.cols;
    const float* row = logits.row(rows(i));
    int ranked = best_token(row, count, [](int, float logit) { return logit; });
    float peak = row[ranked];
    float log_total = logf(mass_above(row, count, MINUS_INFINITY, peak, 1));
    for (int place = 0; place < out.cols; place++) {
        if (place > 1) {
            int before = ranked;
            float ceiling = row[before];
            ranked = best_token(row, count, [&](int token, float logit) {
                return logit < ceiling || (logit == ceiling && token > before) ? logit : MINUS_INFINITY;
            });
        }
        if (threadIdx.x == 0) {
            int token = place == 0 ? drawn(rows(i)) : ranked;
            tokens(i, place) = token;
            out(i, place) = row[token] - peak - log_total;
        }
    }
}
