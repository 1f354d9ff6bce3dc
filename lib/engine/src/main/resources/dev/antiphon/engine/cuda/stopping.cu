// The twin of StopRule.java. The enums and the row are in its order.
#include "common.cuh"

namespace stopping {

enum Kind { NONE, BOUNDARY_MASK, UNTIL_SILENT };
enum Level { LOUD, QUIET, SILENT };
enum Verdict { MASKED, FREE, FORCED_BY_QUIET, FORCED_BY_BUDGET };
enum Stop { NOT_YET, OWN, BY_QUIET, BY_BUDGET };

struct Row {
    int kind, last_unit, least, longest;
    int unit, boundary, silent, quiet, budget;
    int frames, silent_run, quiet_run, stop;
};

__device__ Verdict decide(const Row& row) {
    int step = row.frames - row.last_unit;
    if (row.kind == NONE || step < 0) return MASKED;
    int overtime = row.frames - max(row.last_unit, row.longest);
    if (row.kind == UNTIL_SILENT && min(row.quiet_run, overtime) >= row.quiet) return FORCED_BY_QUIET;
    if (overtime >= row.budget - 1) return FORCED_BY_BUDGET;
    bool masked = row.kind == UNTIL_SILENT ? min(row.silent_run, step) < row.silent
                                           : step >= row.unit && step % row.unit < row.boundary;
    return masked || row.frames < row.least ? MASKED : FREE;
}

}  // namespace stopping

// One block for each row.
extern "C" __global__ void steer_stop(Ints rules, int stop_token, Floats logits) {
    await_earlier_kernels();
    using namespace stopping;
    int r = blockIdx.x;
    const Row& row = *(const Row*) rules.row(r);
    Verdict verdict = decide(row);
    if (row.stop != NOT_YET || verdict == FORCED_BY_QUIET || verdict == FORCED_BY_BUDGET) {
        for (int token = threadIdx.x; token < logits.cols; token += blockDim.x) {
            logits(r, token) = token == stop_token ? 0.0f : MINUS_INFINITY;
        }
    } else if (verdict == MASKED && threadIdx.x == 0) {
        logits(r, stop_token) = MINUS_INFINITY;
    }
}

// One thread for each row.
extern "C" __global__ void advance_stop(Ints drawn, int stop_token, Ints levels, Ints rules) {
    await_earlier_kernels();
    using namespace stopping;
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rules.rows) return;
    Row& row = *(Row*) rules.row(r);
    if (row.stop != NOT_YET) return;

    int code = drawn(r);
    Verdict verdict = decide(row);
    if (verdict == FORCED_BY_QUIET) {
        row.stop = BY_QUIET;
    } else if (verdict == FORCED_BY_BUDGET) {
        row.stop = BY_BUDGET;
    } else if (code == stop_token) {
        row.stop = OWN;
    } else {
        int level = code >= 0 && code < levels.rows ? levels(code) : (int) LOUD;
        row.frames++;
        row.silent_run = level == SILENT ? row.silent_run + 1 : 0;
        row.quiet_run = level == LOUD ? 0 : row.quiet_run + 1;
    }
}
