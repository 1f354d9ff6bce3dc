package dev.antiphon.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.antiphon.engine.Backend;
import dev.antiphon.engine.BackendContract;
import dev.antiphon.engine.Epilogue;
import dev.antiphon.engine.Precision;
import dev.antiphon.engine.Tensor;
import dev.antiphon.engine.Trial;
import dev.antiphon.engine.Weights;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The build runs this three times: at the machine's own width, and with vectors held to 8 and to 4 lanes. */
class CpuBackendTest extends BackendContract {
    @BeforeAll
    static void theMachineHasTheWidthAskedFor() {
        int lanes = Integer.getInteger("antiphon.lanes", Memory.LANES);
        assumeTrue(Memory.LANES >= lanes, "this processor has only " + Memory.LANES + " lanes");
        assertThat(Memory.LANES).isEqualTo(lanes);
    }

    @Override
    protected Backend open() {
        return new CpuDevice().open();
    }

    @Override
    protected double weightTolerance(Precision precision) {
        return precision == Precision.INT8 ? 1e-2 : EXACT;
    }

    @Override
    protected double cacheTolerance() {
        return EXACT;
    }

    @Test
    void everyKernelIsCompiledToVectorInstructions() {
        assertThat(WarmUp.once()).isTrue();
    }

    @Test
    void kernelCallsCountOnlyWhenTheyRunOnVectorInstructions() {
        try (Backend compiled = open();
                Backend emulated = new CpuBackend(false)) {
            for (Backend backend : List.of(compiled, emulated)) {
                Trial trial = new Trial(backend);
                Tensor x = trial.normal(2, 32);
                Weights weights = trial.weights(8, 32, Precision.FLOAT);
                assertThat(backend.vectorKernelCalls()).isZero();
                backend.linear(x, weights, Epilogue.NONE, trial.output(2, 8));
            }
            assertThat(compiled.vectorKernelCalls()).isOne();
            assertThat(emulated.vectorKernelCalls()).isZero();
        }
    }

    @Test
    void inFloatARowsProductDoesNotDependOnTheRowsBesideIt() {
        try (Backend backend = open()) {
            Trial trial = new Trial(backend);
            Tensor x = trial.normal(13, 96);
            Weights weights = trial.weights(50, 96, Precision.FLOAT);
            Tensor together = trial.output(13, 50);
            Tensor alone = trial.output(13, 50);
            backend.linear(x, weights, Epilogue.NONE, together);
            for (int r = 0; r < 13; r++) {
                backend.linear(x.rowRange(r, 1), weights, Epilogue.NONE, alone.rowRange(r, 1));
            }
            assertThat(trial.read(alone)).isEqualTo(trial.read(together));
        }
    }

    @Test
    void anIndexOutsideItsTableIsRefused() {
        try (Backend backend = open()) {
            Trial trial = new Trial(backend);
            Weights table = trial.weights(10, 32, Precision.INT8);
            assertThatThrownBy(() -> backend.embed(table, trial.column(10), trial.output(1, 32)))
                    .isInstanceOf(IndexOutOfBoundsException.class);
        }
    }
}
