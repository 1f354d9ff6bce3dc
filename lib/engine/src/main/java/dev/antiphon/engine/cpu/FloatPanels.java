package dev.antiphon.engine.cpu;

import static dev.antiphon.engine.cpu.Memory.ALL;
import static dev.antiphon.engine.cpu.Memory.FLOAT_BYTES;
import static dev.antiphon.engine.cpu.Memory.PANEL;
import static dev.antiphon.engine.cpu.Memory.PANEL_BYTES;
import static dev.antiphon.engine.cpu.Memory.get;
import static dev.antiphon.engine.cpu.Memory.set;

import dev.antiphon.engine.ComputePool;
import dev.antiphon.engine.HostMatrix;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Float weights: for each {@link Memory#PANEL} outputs, a panel of [inputs × PANEL]. The last is padded with zeros. */
record FloatPanels(long address, int outputs, int inputs) implements Panels {
    static FloatPanels pack(HostMatrix source, Allocations memory) {
        int panels = Math.ceilDiv(source.rows(), PANEL);
        int inputs = source.cols();
        var weights = new FloatPanels(memory.dense(PANEL_BYTES * panels * inputs), source.rows(), inputs);
        ComputePool.parallelFor(panels, panel -> {
            float[] rows = Panels.sourceRows(source, panel);
            float[] packed = new float[rows.length];
            for (int column = 0; column < PANEL; column++) {
                for (int k = 0; k < inputs; k++) {
                    packed[k * PANEL + column] = rows[column * inputs + k];
                }
            }
            MemorySegment.copy(packed, 0, ALL, ValueLayout.JAVA_FLOAT, weights.panel(panel), packed.length);
        });
        return weights;
    }

    @Override
    public long floatPanel(int panel, long spare) {
        return panel(panel);
    }

    @Override
    public void copyRow(int output, long to) {
        long from = panel(output / PANEL) + output % PANEL * FLOAT_BYTES;
        for (int k = 0; k < inputs; k++) {
            set(to + k * FLOAT_BYTES, get(from + k * PANEL_BYTES));
        }
    }

    private long panel(int panel) {
        return address + PANEL_BYTES * panel * inputs;
    }
}
