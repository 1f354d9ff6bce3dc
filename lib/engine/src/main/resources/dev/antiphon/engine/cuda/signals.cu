// Operations on signals that come in streams, a piece at a time. Past.java says how a stream's earlier rows are found.
#include "common.cuh"

constexpr int WIDEST_WINDOW = 1024;

struct Past {
    enum Column { SLOT, POSITION, FRAMES_BEFORE, FRAMES_AFTER };

    Ints frames;
    Floats kept;
    int reach;
};

// Where row r of the input stands in its stream.
struct Place {
    Floats x;
    Past past;
    int r, slot, rows_before;
    long long position, rows_after;

    __device__ Place(Floats x, Past past, int r) : x(x), past(past), r(r) {
        int rows_per_frame = x.rows / past.frames.rows, within = r % rows_per_frame;
        const int* frame = past.frames.row(r / rows_per_frame);
        slot = frame[Past::SLOT];
        position = (long long) frame[Past::POSITION] * rows_per_frame + within;
        rows_before = frame[Past::FRAMES_BEFORE] * rows_per_frame + within;
        rows_after = (long long) frame[Past::FRAMES_AFTER] * rows_per_frame + rows_per_frame - 1 - within;
    }

    __device__ int rows_behind() const { return position < past.reach ? (int) position : past.reach; }

    __device__ float* kept(int back) const {
        return past.kept.row(slot * past.reach + (int) ((position - back) % past.reach));
    }

    // For `back` up to rows_behind().
    __device__ const float* earlier(int back) const { return back <= rows_before ? x.row(r - back) : kept(back); }
};

extern "C" __global__ void snake(Floats x, Floats frequencies, Floats gains, Floats out) {
    await_earlier_kernels();
    for_own_element(out.rows, out.cols, [&](int r, int c) {
        float value = x(r, c), sine = sinf(value * frequencies(0, c));
        out(r, c) = value + gains(0, c) * sine * sine;
    });
}

// One thread for each element of the input, which writes all the taps of its row and channel.
extern "C" __global__ void unfold_causal(Floats x, Past past, int dilation, Floats out) {
    await_earlier_kernels();
    for_own_element(x.rows, x.cols, [&](int r, int c) {
        Place place(x, past, r);
        for (int back = past.reach, to = c; back >= 0; back -= dilation, to += x.cols) {
            out(r, to) = back <= place.rows_behind() ? place.earlier(back)[c] : 0;
        }
    });
}

extern "C" __global__ void convolve_depthwise(Floats x, Past past, Floats weights, Floats bias, Floats out) {
    await_earlier_kernels();
    for_own_element(x.rows, x.cols, [&](int r, int c) {
        Place place(x, past, r);
        float sum = bias(0, c);
        for (int back = place.rows_behind(); back >= 0; back--) {
            sum += place.earlier(back)[c] * weights(past.reach - back, c);
        }
        out(r, c) = sum;
    });
}

// The block attends with head blockIdx.y of row blockIdx.x. A thread stands for a key while it scores, and then for an
// element of the head.
extern "C" __global__ void attend_window(Floats queries, Floats keys_and_values, Past past, Floats angles, Floats out) {
    await_earlier_kernels();
    __shared__ const float* keys[WIDEST_WINDOW];
    __shared__ float weights[WIDEST_WINDOW];
    int head_size = angles.cols, pairs = head_size / 2, values = keys_and_values.cols / 2;
    int kv_head = blockIdx.y / (queries.cols / values);
    const float* query = queries.row(blockIdx.x) + blockIdx.y * head_size;
    Place place(keys_and_values, past, blockIdx.x);
    int seen = place.rows_behind() + 1;

    float peak = MINUS_INFINITY;
    for (int back = threadIdx.x; back < seen; back += blockDim.x) {
        const float* key = place.earlier(back) + kv_head * head_size;
        float score = 0;
#pragma unroll 8
        for (int i = 0; i < pairs; i++) {
            float first = query[i], second = query[pairs + i], cosine = angles(back, i), sine = angles(back, pairs + i);
            score += (first * cosine - second * sine) * key[i] + (second * cosine + first * sine) * key[pairs + i];
        }
        keys[back] = key;
        weights[back] = score * rsqrtf(head_size);
        peak = fmaxf(peak, weights[back]);
    }
    peak = block_reduce(peak, Max());
    float total = 0;
    for (int back = threadIdx.x; back < seen; back += blockDim.x) total += weights[back] = expf(weights[back] - peak);
    // Its barriers also publish the weights.
    total = block_reduce(total, Sum());

    for (int i = threadIdx.x; i < head_size; i += blockDim.x) {
        float sum = 0;
#pragma unroll 8
        for (int back = 0; back < seen; back++) sum += weights[back] * keys[back][values + i];
        out(blockIdx.x, blockIdx.y * head_size + i) = sum / total;
    }
}

// One thread for each element of the last rows of each frame, as many of them as can be kept.
extern "C" __global__ void keep_latest(Floats x, Past past) {
    await_earlier_kernels();
    int rows_per_frame = x.rows / past.frames.rows, candidates = min(rows_per_frame, past.reach);
    for_own_element(past.frames.rows * candidates, x.cols, [&](int n, int c) {
        Place place(x, past, (n / candidates + 1) * rows_per_frame - 1 - n % candidates);
        if (place.rows_after < past.reach) place.kept(0)[c] = x(place.r, c);
    });
}
