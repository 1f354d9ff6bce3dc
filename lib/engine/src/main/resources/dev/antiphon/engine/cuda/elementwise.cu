// Operations with one thread for each element of the output.
#include "common.cuh"

extern "C" __global__ void pack(Floats from, Bf16s to) {
    await_earlier_kernels();
    for_own_element(from.rows, from.cols, [&](int r, int c) { to(r, c) = to_bf16(from(r, c)); });
}

extern "C" __global__ void embed(Bf16s table, Ints ids, Floats out) {
    await_earlier_kernels();
    for_own_element(out.rows, out.cols, [&](int r, int c) { out(r, c) = to_float(table(ids(r), c)); });
}

extern "C" __global__ void gather(Floats x, Ints indices, Floats out) {
    await_earlier_kernels();
    for_own_element(out.rows, out.cols, [&](int r, int c) { out(r, c) = x(indices(r), c); });
}

extern "C" __global__ void add(Floats a, Floats b, Floats out) {
    await_earlier_kernels();
    for_own_element(out.rows, out.cols, [&](int r, int c) { out(r, c) = a(r, c) + b(r, c); });
}

// One thread for each amount.
extern "C" __global__ void scatter_add(Floats amounts, Ints cells, Floats x) {
    await_earlier_kernels();
    for_own_element(amounts.rows, 1, [&](int i, int) { x(cells(i, 0), cells(i, 1)) += amounts(i); });
}

extern "C" __global__ void leaky_relu(Floats x, float slope, float scale, Floats out) {
    await_earlier_kernels();
    for_own_element(out.rows, out.cols, [&](int r, int c) { out(r, c) = scale * fmaxf(x(r, c), slope * x(r, c)); });
}

extern "C" __global__ void swi_glu(Floats gate_and_up, Floats out) {
    await_earlier_kernels();
    for_own_element(out.rows, out.cols, [&](int r, int c) {
        out(r, c) = silu(gate_and_up(r, c)) * gate_and_up(r, out.cols + c);
    });
}

extern "C" __global__ void gated_tanh(Floats value_and_gate, Floats out) {
    await_earlier_kernels();
    for_own_element(out.rows, out.cols, [&](int r, int c) {
        out(r, c) = tanhf(value_and_gate(r, c)) / (1 + expf(-value_and_gate(r, out.cols + c)));
    });
}

// One thread for each pair of elements that turn together.
extern "C" __global__ void rotate(Floats heads, Floats angles, Ints positions) {
    await_earlier_kernels();
    int half = angles.cols / 2;
    for_own_element(heads.rows, heads.cols / 2, [&](int r, int pair) {
        int i = pair % half;
        float cosine = angles(positions(r), i), sine = angles(positions(r), half + i);
        float* head = heads.row(r) + pair / half * angles.cols;
        float first = head[i], second = head[half + i];
        head[i] = first * cosine - second * sine;
        head[half + i] = second * cosine + first * sine;
    });
}
