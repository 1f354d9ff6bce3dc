package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.PANEL;

import dev.antiphon.engine.HostMatrix;
import dev.antiphon.engine.Weights;

/** Weights packed {@link Memory#PANEL} outputs at a time, so that a product reads them in one forward stream. */
sealed interface Panels extends Weights permits FloatPanels, Int8Panels {
    /** The address of a panel as floats, [inputs × PANEL]. It is unpacked into {@code spare} if need be. */
    long floatPanel(int panel, long spare);

    /** Copies one output's weights as floats. */
    void copyRow(int output, long to);

    /** The rows of {@code source} that make one panel, padded with zeros. */
    static float[] sourceRows(HostMatrix source, int panel) {
        float[] rows = new float[PANEL * source.cols()];
        source.read(panel * PANEL, Math.min(PANEL, source.rows() - panel * PANEL), rows, 0);
        return rows;
    }
}
