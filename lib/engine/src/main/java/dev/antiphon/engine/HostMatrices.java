package dev.antiphon.engine;

import java.util.List;

/** The implementations behind {@link HostMatrix}'s factories. */
final class HostMatrices {
    private HostMatrices() {}

    @SuppressWarnings("ArrayRecordComponent") // Wraps the caller's array on purpose, and is never compared.
    record InMemory(int rows, int cols, float[] values) implements HostMatrix {
        @Override
        public void read(int firstRow, int count, float[] to, int offset) {
            System.arraycopy(values, firstRow * cols, to, offset, count * cols);
        }
    }

    record Stacked(List<HostMatrix> parts) implements HostMatrix {
        @Override
        public int rows() {
            return parts.stream().mapToInt(HostMatrix::rows).sum();
        }

        @Override
        public int cols() {
            return parts.getFirst().cols();
        }

        @Override
        public void read(int firstRow, int count, float[] to, int offset) {
            int partStart = 0;
            for (HostMatrix part : parts) {
                int from = Math.max(firstRow, partStart);
                int until = Math.min(firstRow + count, partStart + part.rows());
                if (from < until) {
                    part.read(from - partStart, until - from, to, offset + (from - firstRow) * cols());
                }
                partStart += part.rows();
            }
        }
    }
}
