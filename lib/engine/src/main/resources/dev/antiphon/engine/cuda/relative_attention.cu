// Attention within one short text, with a warp for each head of each row.
#include "kv_cache.cu"

// Keys are scored a few at a time, so that their loads and sums overlap.
constexpr int KEYS_AT_ONCE = 8;

extern "C" __global__ void attend_relative(Floats heads, Floats nearby, Floats out) {
    await_earlier_kernels();
    int size = nearby.cols / 2;
    for_own_head(out.rows, out.cols / size, [&](int r, int head) {
        // A key or a value, as row r sees it.
        auto seen = [&](int row, bool is_value) {
            SpreadHead own(heads.row(row) + (1 + is_value) * out.cols + head * size, size);
            int near = row - r + nearby.rows / 2;
            bool is_near = near >= 0 && near < nearby.rows;
            SpreadHead added(nearby.row(near) + is_value * size, is_near ? size : 0);
            for (int j = 0; j < SpreadHead::OWN; j++) own.own[j] += added.own[j];
            return own;
        };
        SpreadHead query(heads.row(r) + head * size, size);
        float peak = MINUS_INFINITY, total = 0, weighted[SpreadHead::OWN] = {};
        for (int first = 0; first < out.rows; first += KEYS_AT_ONCE) {
            float scores[KEYS_AT_ONCE], new_peak = peak;
#pragma unroll
            for (int n = 0; n < KEYS_AT_ONCE; n++) {
                SpreadHead key = seen(min(first + n, out.rows - 1), false);
                float part = 0;
                for (int j = 0; j < SpreadHead::OWN; j++) part += query.own[j] * key.own[j];
                scores[n] = warp_reduce(part, Sum()) * rsqrtf(size);
                new_peak = fmaxf(new_peak, scores[n]);
            }
            float fade = __expf(peak - new_peak);
            peak = new_peak;
            total *= fade;
            for (float& value : weighted) value *= fade;
#pragma unroll
            for (int n = 0; n < KEYS_AT_ONCE; n++) {
                SpreadHead value = seen(min(first + n, out.rows - 1), true);
                float weight = first + n < out.rows ? __expf(scores[n] - peak) : 0;
                total += weight;
                for (int j = 0; j < SpreadHead::OWN; j++) weighted[j] += weight * value.own[j];
            }
        }
        for (int j = 0; j < SpreadHead::OWN; j++) query.own[j] = weighted[j] / total;
        query.each([&](int i, float value) { out(r, head * size + i) = value; });
    });
}
