package dev.antiphon.engine.cuda;

import dev.antiphon.engine.Past;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.cuda.CudaStream.Grid;

/** Launches the causal operations. Each reads its past in one kernel, and only then renews it in another. */
record Signals(CudaStream stream) {
    void unfold(Tensor x, Past past, int dilation, Tensor out) {
        stream.launch(Kernel.UNFOLD_CAUSAL, x.size(), x, past, dilation, out);
        keepLatest(x, past);
    }

    void convolveDepthwise(Tensor x, Past past, Tensor weights, Tensor bias, Tensor out) {
        stream.launch(Kernel.CONVOLVE_DEPTHWISE, x.size(), x, past, weights, bias, out);
        keepLatest(x, past);
    }

    void attendWindow(Tensor queries, Tensor keysAndValues, Past past, Tensor angles, Tensor out) {
        Grid rowsByHeads = new Grid(queries.rows(), queries.cols() / angles.cols(), 1);
        stream.launch(Kernel.ATTEND_WINDOW, rowsByHeads, queries, keysAndValues, past, angles, out);
        keepLatest(keysAndValues, past);
    }

    private void keepLatest(Tensor x, Past past) {
        long rows = Math.min(x.rows(), (long) past.frames().rows() * past.reach());
        stream.launch(Kernel.KEEP_LATEST, rows * x.cols(), x, past);
    }
}
