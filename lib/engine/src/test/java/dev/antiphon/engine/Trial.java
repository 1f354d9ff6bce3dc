package dev.antiphon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Seeded inputs on one back end: two trials that make the same calls hold the same values. Float tensors are views,
 * unaligned and with gaps between rows, inside a border of NaN that shows any read or write outside them.
 */
public final class Trial {
    public final Backend on;

    private final Random random = new Random(7);
    private final List<Tensor> frames = new ArrayList<>();

    public Trial(Backend on) {
        this.on = on;
    }

    /** Full of NaN, so that an element left unwritten shows. */
    public Tensor output(int rows, int cols) {
        Tensor frame = on.floats(rows + 2, cols + 3);
        float[] poison = new float[(int) frame.size()];
        Arrays.fill(poison, Float.NaN);
        on.write(poison, frame);
        frames.add(frame);
        return frame.rowRange(1, rows).colRange(1, cols);
    }

    public Tensor normal(int rows, int cols, double deviation) {
        Tensor tensor = output(rows, cols);
        on.write(values(rows * cols, deviation), tensor);
        return tensor;
    }

    public Tensor normal(int rows, int cols) {
        return normal(rows, cols, 1);
    }

    public Weights weights(int outputs, int inputs, Precision precision) {
        return on.weights(HostMatrix.of(outputs, inputs, values(outputs * inputs, 1 / Math.sqrt(inputs))), precision);
    }

    public Tensor column(int... values) {
        Tensor tensor = on.ints(values.length, 1);
        on.write(values, tensor);
        return tensor;
    }

    public Tensor indices(int count, int limit) {
        return column(random.ints(count, 0, limit).toArray());
    }

    public float[] read(Tensor tensor) {
        float[] values = new float[(int) tensor.size()];
        on.read(tensor, values);
        return values;
    }

    public void assertBordersUntouched() {
        for (Tensor frame : frames) {
            float[] values = read(frame);
            for (int i = 0; i < values.length; i++) {
                int row = i / frame.cols();
                int col = i % frame.cols();
                boolean border = row == 0 || row == frame.rows() - 1 || col == 0 || col >= frame.cols() - 2;
                if (border && !Float.isNaN(values[i])) {
                    assertThat(values[i])
                            .as("border at row %d, column %d", row, col)
                            .isNaN();
                }
            }
        }
    }

    private float[] values(int count, double deviation) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = (float) random.nextGaussian(0, deviation);
        }
        return values;
    }
}
